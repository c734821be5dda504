//! One line of a batch's output.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::time::SystemTime;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::scorecard::FormatError;
use crate::scorecard::stored::{self, FORMAT_VERSION};
use crate::{ScanError, Scorecard};

/// What became of one entry of a batch. A batch file holds one of these a line, as JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Line {
    /// The version of this format.
    pub format_version: u32,
    /// The entry, as the list had it, but with any secret in its query masked.
    pub input: String,
    /// When it was scanned. It is stored in RFC 3339, to the second.
    #[serde(with = "rfc3339")]
    #[cfg_attr(feature = "schemars", schemars(with = "String", extend("format" = "date-time")))]
    pub scanned_at: SystemTime,
    /// The settings that change scores, by the names of their flags, where they were not the default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<BTreeMap<String, String>>,
    /// The scorecard, or why there is none.
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// How a scan ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The site was scored.
    Scorecard(Box<Scorecard>),
    /// It could not be scanned.
    Error(ScanFailure),
}

/// The stored form of a scan's error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ScanFailure {
    /// The kind of error, such as `TARGET_UNREACHABLE`.
    pub code: String,
    /// The cause, and what to do.
    pub message: String,
}

impl Line {
    /// A line in the current format.
    pub fn new(input: String, scanned_at: SystemTime, outcome: Outcome) -> Self {
        Self { format_version: FORMAT_VERSION, input, scanned_at, settings: None, outcome }
    }
}

/// Deriving this would buffer each flattened scorecard, which takes longer than reading it.
impl<'de> Deserialize<'de> for Line {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "a line of a batch")]
        struct Fields {
            #[serde(deserialize_with = "stored::known_version")]
            format_version: u32,
            input: String,
            #[serde(with = "rfc3339")]
            scanned_at: SystemTime,
            settings: Option<BTreeMap<String, String>>,
            scorecard: Option<Box<Scorecard>>,
            error: Option<ScanFailure>,
        }

        let Fields { format_version, input, scanned_at, settings, scorecard, error } =
            Fields::deserialize(from)?;
        let outcome = scorecard.map(Outcome::Scorecard).or(error.map(Outcome::Error));
        let outcome = outcome.ok_or_else(|| de::Error::missing_field("scorecard"))?;
        Ok(Self { format_version, input, scanned_at, settings, outcome })
    }
}

impl From<Result<Scorecard, ScanError>> for Outcome {
    fn from(result: Result<Scorecard, ScanError>) -> Self {
        match result {
            Ok(card) => Self::Scorecard(Box::new(card)),
            Err(error) => Self::Error(ScanFailure {
                code: error.code().to_owned(),
                message: error.to_string(),
            }),
        }
    }
}

/// Reads one line of JSON, which may start with a byte-order mark.
impl FromStr for Line {
    type Err = FormatError;

    fn from_str(json: &str) -> Result<Self, FormatError> {
        stored::parse(json)
    }
}

mod rfc3339 {
    use std::time::SystemTime;

    use jiff::Timestamp;
    use serde::{Deserialize, Deserializer, Serializer, de, ser};

    pub(super) fn serialize<S: Serializer>(time: &SystemTime, to: S) -> Result<S::Ok, S::Error> {
        let time = Timestamp::try_from(*time).map_err(ser::Error::custom)?;
        to.collect_str(&format_args!("{time:.0}"))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<SystemTime, D::Error> {
        let time = String::deserialize(from)?.parse::<Timestamp>();
        time.map(Into::into).map_err(|error| de::Error::custom(format_args!("scannedAt: {error}")))
    }
}
