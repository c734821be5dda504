//! The closed sets of words that ANC scorecards use.

use super::AuditId;
use crate::keyword::keywords;

keywords! {
    /// What an audit found for one requirement.
    Status {
        /// Met: full credit.
        Pass = "pass",
        /// Partly met, or a missed SHOULD or MAY: half credit.
        Warn = "warn",
        /// A missed MUST: no credit.
        Fail = "fail",
        /// The tool could offer this and does not: no credit.
        OptOut = "opt_out",
        /// The requirement's condition does not hold. Left out of the score.
        Na = "n_a",
        /// The auditor could not tell. Left out of the score.
        Skip = "skip",
        /// The auditor broke. Left out of the score.
        Error = "error",
    }
}

impl Status {
    /// The credit earned, in halves, or `None` for a status that is left out of the score.
    pub const fn half_credits(self) -> Option<u8> {
        match self {
            Self::Pass => Some(2),
            Self::Warn => Some(1),
            Self::Fail | Self::OptOut => Some(0),
            Self::Na | Self::Skip | Self::Error => None,
        }
    }

    /// Whether credit was lost: warn, fail or opt-out.
    pub const fn is_miss(self) -> bool {
        matches!(self, Self::Warn | Self::Fail | Self::OptOut)
    }
}

keywords! {
    /// How binding a requirement is, in the sense of RFC 2119.
    Tier {
        /// Needed to conform.
        Must = "must",
        /// Expected, unless there is a good reason.
        Should = "should",
        /// Optional.
        May = "may",
    }
}

keywords! {
    /// What an audit looks at.
    Layer {
        /// The running tool. Only this layer is scored.
        Behavioral = "behavioral",
        /// The files of its project.
        Project = "project",
        /// Its code.
        Source = "source",
    }
}

keywords! {
    /// How far a verdict can be trusted.
    Confidence {
        /// It was observed, or plainly declared.
        High = "high",
        /// It rests on how the help or the code is worded.
        Medium = "medium",
        /// It rests on a loose reading.
        Low = "low",
    }
}

keywords! {
    /// What a verdict rests on.
    Basis {
        /// The tool was seen to do it.
        Observed = "observed",
        /// Its help or its code says so, and the audit took its word.
        Declared = "declared",
    }
}

keywords! {
    /// One of the eight principles, or a group of audits beside them.
    #[non_exhaustive]
    Group {
        /// Non-interactive by default.
        P1 = "P1",
        /// Structured output.
        P2 = "P2",
        /// Progressive help.
        P3 = "P3",
        /// Actionable errors.
        P4 = "P4",
        /// Safe retries and mutation boundaries.
        P5 = "P5",
        /// Composable structure.
        P6 = "P6",
        /// Bounded responses.
        P7 = "P7",
        /// Discoverable skill bundles.
        P8 = "P8",
        /// Habits of the code. Not a principle.
        CodeQuality = "CodeQuality",
        /// Layout of the project. Not a principle.
        ProjectStructure = "ProjectStructure",
    }
}

impl Group {
    /// The groups that are principles of the standard.
    pub const PRINCIPLES: &[Self] =
        &[Self::P1, Self::P2, Self::P3, Self::P4, Self::P5, Self::P6, Self::P7, Self::P8];

    /// The group's heading in reports.
    pub const fn title(self) -> &'static str {
        match self {
            Self::P1 => "Non-interactive by default",
            Self::P2 => "Structured output",
            Self::P3 => "Progressive help",
            Self::P4 => "Actionable errors",
            Self::P5 => "Safe retries and mutation boundaries",
            Self::P6 => "Composable structure",
            Self::P7 => "Bounded responses",
            Self::P8 => "Discoverable skill bundles",
            Self::CodeQuality => "Code quality",
            Self::ProjectStructure => "Project structure",
        }
    }
}

keywords! {
    /// A category of tool to which some audits do not apply.
    #[non_exhaustive]
    Profile {
        /// A full-screen program, interactive on purpose.
        HumanTui = "human-tui",
        /// A classic filter, which waits on stdin by design.
        PosixUtility = "posix-utility",
        /// A tool that only reads.
        DiagnosticOnly = "diagnostic-only",
        /// A tool whose output is file names.
        FileTraversal = "file-traversal",
    }
}

impl Profile {
    /// Whether the profile turns this audit off.
    pub const fn suppresses(self, audit: AuditId) -> bool {
        use AuditId::*;
        match audit {
            P1NonInteractive | P1FlagExistence | P1NonInteractiveSource => {
                matches!(self, Self::HumanTui | Self::PosixUtility)
            }
            P1TtyDetectionSource | P6Sigpipe | P6Sigterm => matches!(self, Self::HumanTui),
            P5DryRun | P5DryRunBehavioral => matches!(self, Self::DiagnosticOnly),
            _ => false,
        }
    }
}

keywords! {
    /// The named range that a score falls in, from the lowest up.
    Band {
        /// Under 70.
        BelowFloor = "below-floor",
        /// 70 to 74.
        Qualified = "qualified",
        /// 75 to 79.
        Solid = "solid",
        /// 80 to 84.
        Strong = "strong",
        /// 85 or more.
        Exemplary = "exemplary",
    }
}

impl Band {
    /// The band's name in reports.
    pub const fn title(self) -> &'static str {
        match self {
            Self::BelowFloor => "Below floor",
            Self::Qualified => "Qualified",
            Self::Solid => "Solid",
            Self::Strong => "Strong",
            Self::Exemplary => "Exemplary",
        }
    }
}

keywords! {
    /// Whom a tool seems made for, by four signal audits. It does not affect the score.
    Audience {
        /// At most one signal warns.
        AgentOptimized = "agent-optimized",
        /// Two do.
        Mixed = "mixed",
        /// Three or four do.
        HumanPrimary = "human-primary",
    }
}

keywords! {
    /// Why a scorecard names no [`Audience`].
    #[non_exhaustive]
    AudienceReason {
        /// The profile turned a signal audit off.
        Suppressed = "suppressed",
        /// A signal audit did not run.
        InsufficientSignal = "insufficient_signal",
    }
}
