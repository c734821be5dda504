//! A check and its id.

use core::fmt;
use core::str::FromStr;

use crate::parse::{Expected, ParseError, written_as};
use crate::{Archetype, Layer, Measurement};

/// One row of a [`Rubric`](crate::Rubric).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// The check's name in scorecards.
    pub id: CheckId,
    /// The layer that it counts towards.
    pub layer: Layer,
    /// What a pass earns.
    pub points: u32,
    /// Whether it is a bonus, which costs nothing when it does not pass.
    pub bonus: bool,
    /// Which of the check's rules decides it. The names may change in any release.
    #[doc(hidden)]
    pub rule: &'static str,
    /// The check for the existence of what this one judges, such as `openapi-spec`.
    #[doc(hidden)]
    pub surface: Option<CheckId>,
    /// The check for the existence of something that the advice makes no sense without.
    #[doc(hidden)]
    pub presumes: Option<CheckId>,
    /// The kinds of site that it is judged on.
    #[doc(hidden)]
    pub archetypes: &'static [Archetype],
    /// How it is measured. Rubrics say so from ARS 3.3 on.
    pub measurement: Option<Measurement>,
    /// What it wants, in a few words.
    pub title: &'static str,
    /// Why that matters to an agent.
    pub reason: &'static str,
    /// What to change so that it passes under this rubric.
    pub fix: &'static str,
    /// A short piece of what passes. It may have several lines.
    pub example: &'static str,
}

/// The name of a check, such as `llms-txt-exists`.
///
/// Each check has a constant, which also works as a pattern. Any other well-formed id parses too,
/// so a scorecard from a later release still opens.
///
/// ```
/// use ars_registry::CheckId;
///
/// assert!(matches!("llms-txt-exists".parse(), Ok(CheckId::LLMS_TXT_EXISTS)));
/// assert!("from-a-later-release".parse::<CheckId>().is_ok());
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CheckId {
    /// Padded with zeros, so that ids order as their text does.
    bytes: [u8; Self::CAPACITY],
    len: u8,
}

impl CheckId {
    const CAPACITY: usize = 63;

    const fn new(text: &str) -> Option<Self> {
        let text = text.as_bytes();
        if text.len() > Self::CAPACITY || !matches!(text, [b'a'..=b'z' | b'0'..=b'9', ..]) {
            return None;
        }
        let mut id = Self { bytes: [0; Self::CAPACITY], len: text.len() as u8 };
        let mut at = 0;
        while at < text.len() {
            if !matches!(text[at], b'a'..=b'z' | b'0'..=b'9' | b'-') {
                return None;
            }
            id.bytes[at] = text[at];
            at += 1;
        }
        Some(id)
    }

    /// For the generated constants: a malformed id fails the build.
    pub(crate) const fn known(text: &str) -> Self {
        Self::new(text).expect("malformed check id in data/")
    }

    /// The id as text.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..usize::from(self.len)]).expect("ids are ASCII")
    }
}

impl FromStr for CheckId {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::new(text).ok_or(ParseError(Expected::Shape(
            "a check id such as llms-txt-exists: up to 63 lower-case letters, digits and hyphens",
        )))
    }
}

impl fmt::Debug for CheckId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

written_as!(CheckId, as_str);

#[cfg(feature = "schemars")]
impl schemars::JsonSchema for CheckId {
    fn schema_name() -> alloc::borrow::Cow<'static, str> {
        "CheckId".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "The name of a check. Later releases may add more.",
            "type": "string",
            "pattern": "^[a-z0-9][a-z0-9-]*$",
            "maxLength": Self::CAPACITY,
        })
    }
}
