//! One machine's part of a list.

use std::str::FromStr;

use super::entry::site_in;
use crate::SettingsError;

/// Part I of N of a list, written `I/N`. A site belongs to part `CRC-32(host) mod N + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Counted from 1.
    index: u32,
    count: u32,
}

impl Shard {
    /// By host, so that editing the list moves no site, and the limit for a host still holds.
    pub(crate) fn holds(self, input: &str) -> bool {
        let url = site_in(input).ok();
        let host = url.as_ref().and_then(|url| url.host_str()).unwrap_or_default();
        crc32fast::hash(host.as_bytes()) % self.count + 1 == self.index
    }
}

impl FromStr for Shard {
    type Err = SettingsError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (index, count) = text.split_once('/').unwrap_or_default();
        match (index.parse(), count.parse()) {
            (Ok(index), Ok(count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err(SettingsError::new("a shard", "is I/N with I from 1 to N, such as 1/4")),
        }
    }
}
