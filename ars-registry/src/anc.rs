//! The agent-native CLI standard (ANC), by Brett Davies: its requirements, and the audits that
//! measure them.
//!
//! ```
//! use ars_registry::anc::{AuditId, Layer, Tier};
//!
//! let audit = AuditId::P7Quiet.audit();
//! assert_eq!(audit.layer, Layer::Behavioral);
//! assert_eq!((audit.covers[0].id, audit.covers[0].tier), ("p7-must-quiet", Some(Tier::Must)));
//! ```

mod keyword;

pub use keyword::{
    Audience, AudienceReason, Band, Basis, Confidence, Group, Layer, Profile, Status, Tier,
};

use crate::keyword::keywords;

/// The version of the standard that the tables follow.
pub const SPEC_VERSION: &str = "0.6.0";

/// What one row of a scorecard asks of a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Requirement {
    /// The row's name in scorecards, such as `p7-must-quiet`.
    pub id: &'static str,
    /// The principle that it belongs to.
    pub group: Group,
    /// How binding it is. `None` for what an audit asks beyond the standard.
    pub tier: Option<Tier>,
    /// The audit whose status decides whether it applies.
    pub antecedent: Option<AuditId>,
    /// When it applies, in words that can follow "if".
    pub condition: Option<&'static str>,
    /// What it asks for, in a line.
    pub title: &'static str,
    /// How to meet it.
    pub fix: &'static str,
}

impl Requirement {
    /// The requirements of the standard, by principle.
    pub const ALL: &[Self] = REQUIREMENTS;

    /// The requirement behind a scorecard's row, be it the standard's or an audit's own. The id
    /// of an audit gives the first requirement that it covers.
    pub fn find(id: &str) -> Option<&'static Self> {
        let of_audits = AUDITS.iter().flat_map(|audit| audit.covers);
        let by_audit = || id.parse::<AuditId>().ok()?.audit().covers.first();
        REQUIREMENTS.iter().chain(of_audits).find(|it| it.id == id).or_else(by_audit)
    }
}

/// A check that gives one scorecard row for each requirement that it covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// Its name in scorecards.
    pub id: AuditId,
    /// What it looks at.
    pub layer: Layer,
    /// How far its verdicts can be trusted.
    pub confidence: Confidence,
    /// What it measures. An audit beyond the standard covers one entry, under its own id.
    pub covers: &'static [Requirement],
}

impl AuditId {
    /// The audit of this name.
    pub const fn audit(self) -> &'static Audit {
        &AUDITS[self as usize]
    }
}

include!(concat!(env!("OUT_DIR"), "/anc.rs"));

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_have_the_sizes_of_the_standard() {
        let of_tier = |tier| REQUIREMENTS.iter().filter(|it| it.tier == Some(tier)).count();
        assert_eq!([Tier::Must, Tier::Should, Tier::May].map(of_tier), [28, 22, 10]);

        let of_layer = |layer| AUDITS.iter().filter(|it| it.layer == layer).count();
        assert_eq!([Layer::Behavioral, Layer::Project, Layer::Source].map(of_layer), [45, 8, 20]);
        assert_eq!(REQUIREMENTS.iter().filter(|it| it.antecedent.is_some()).count(), 5);
    }

    #[test]
    fn every_id_leads_to_its_own_entry() {
        for &id in AuditId::ALL {
            assert_eq!(id.audit().id, id);
            for requirement in id.audit().covers {
                assert_eq!(Requirement::find(requirement.id), Some(requirement));
            }
        }
        assert_eq!(Requirement::find("p7-quiet").map(|it| it.id), Some("p7-must-quiet"));
        assert_eq!(Requirement::find("p7-loud"), None);
    }
}
