//! Opening a stored scorecard: ours, or one of `anc`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::{
    Audience, AudienceReason, Badge, Basis, Confidence, Confinement, FORMAT_VERSION, Group, Layer,
    Producer, Profile, Row, Scorecard, Status, Tier, Tool, anc,
};

/// As for a site's scorecard.
const MAX_BYTES: u64 = 16_000_000;

impl Scorecard {
    /// Opens a stored scorecard: one of ours, or one of `anc`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is over 16 MB, or is no such scorecard. The error does not name
    /// the file.
    pub fn read(path: impl AsRef<Path>) -> io::Result<Self> {
        let json = io::read_to_string(File::open(path)?.take(MAX_BYTES + 1))?;
        if json.len() as u64 > MAX_BYTES {
            return Err(io::Error::other("it is over 16 MB, too large for a scorecard"));
        }
        Ok(serde_json::from_str(json.trim_start_matches('\u{feff}'))?)
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an ANC scorecard")]
struct Stored {
    format_version: Option<u32>,
    schema_version: String,
    spec_version: String,
    auditor: Option<Producer>,
    #[serde(default)]
    anc: Reference,
    tool: Tool,
    badge: Badge,
    audience: Option<Audience>,
    audience_reason: Option<AudienceReason>,
    audit_profile: Option<Profile>,
    confinement: Option<Confinement>,
    #[serde(default)]
    notes: Vec<String>,
    results: Vec<StoredRow>,
}

#[derive(Default, Deserialize)]
struct Reference {
    version: Option<String>,
}

#[derive(Deserialize)]
struct StoredRow {
    id: String,
    /// Schema 0.6 calls it `check_id`. In 0.5 a row is an audit, so its `id` is this.
    #[serde(alias = "check_id")]
    audit_id: Option<String>,
    #[serde(default)]
    label: String,
    group: Group,
    layer: Layer,
    tier: Option<Tier>,
    status: Status,
    evidence: Option<String>,
    confidence: Option<Confidence>,
    basis: Option<Basis>,
    #[serde(default)]
    commands: BTreeMap<String, Status>,
}

impl From<StoredRow> for Row {
    fn from(row: StoredRow) -> Self {
        Self {
            audit_id: row.audit_id.unwrap_or_else(|| row.id.clone()),
            id: row.id,
            label: row.label,
            group: row.group,
            layer: row.layer,
            tier: row.tier,
            status: row.status,
            evidence: row.evidence,
            confidence: row.confidence.unwrap_or(Confidence::High),
            basis: row.basis,
            commands: row.commands,
        }
    }
}

/// The score and the audience stay as they were published. What `anc` does not store, or stores
/// differently from one schema to the next, is worked out from the rows.
impl<'de> Deserialize<'de> for Scorecard {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        if let Some(version) = stored.format_version.filter(|&it| it > FORMAT_VERSION) {
            return Err(D::Error::custom(format_args!(
                "the scorecard has format {version} and this release reads up to \
                 {FORMAT_VERSION}: upgrade ars"
            )));
        }
        if stored.badge.score_pct > 100 {
            return Err(D::Error::custom("badge.score_pct is over 100"));
        }
        let results = stored.results.into_iter().map(Row::from).collect();
        let reference = Producer { name: "anc".into(), version: stored.anc.version };
        Ok(Self {
            schema_version: stored.schema_version,
            spec_version: stored.spec_version,
            auditor: stored.auditor.unwrap_or(reference),
            badge: stored.badge,
            band: anc::band(stored.badge.score_pct),
            audience: stored.audience,
            audience_reason: stored.audience_reason,
            confinement: stored.confinement,
            notes: stored.notes,
            ..Self::new(stored.tool, results, stored.audit_profile)
        })
    }
}
