//! `ars explain`

use std::fmt;

use ars_audit::{Group, Requirement, Tier};
use ars_core::pages::{PageCheck, Severity};
use ars_core::{Check, Layer, Rubric};
use serde::Serialize;

use crate::console::{Console, Format};
use crate::failure::{Exit, Failure};
use crate::style::{BOLD, DIM, YELLOW, wrap};

/// Say what a check wants, why, and how to pass it
///
/// Takes the id of an ARS check, a page finding, or an ANC requirement or audit. With no id, it lists
/// the checks of the rubric, the page findings and the requirements.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ars explain llms-txt-exists
  ars explain p7-must-quiet --json
  ars explain | grep mcp")]
pub(crate) struct Args {
    /// The id, as a scorecard has it
    #[arg(value_name = "CHECK-ID")]
    id: Option<String>,

    /// The rubric whose rule to explain: ars-3.2.0, 3.3, 3.4 or extended
    #[arg(long, env = "ARS_RUBRIC", default_value_t)]
    rubric: Rubric,
}

pub(crate) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let format = console.format_among(&[Format::Text, Format::Json])?;
    let checks = args.rubric.checks().iter().map(|check| Explanation::of_check(check, args.rubric));
    let findings = PageCheck::ALL.iter().map(Explanation::of_page_check);
    let requirements = Requirement::ALL.iter().map(Explanation::of_requirement);
    let mut all: Vec<_> = checks.chain(findings).chain(requirements).collect();

    let Some(id) = &args.id else {
        let line = |it: &Explanation| format!("{BOLD}{:<36}{BOLD:#} {}\n", it.id, it.title);
        return match format {
            Format::Json => console.print_json(&all),
            _ => console.print_styled(&all.iter().map(line).collect::<String>()),
        };
    };
    let id = id.trim().to_lowercase().replace('_', "-");
    // The list leaves out the checks that only other rubrics have, and the ids of audits.
    for &rubric in Rubric::ALL {
        let is_new = |check: &&Check| all.iter().all(|it| it.id != check.id.as_str());
        let new: Vec<_> = rubric.checks().iter().filter(is_new).collect();
        all.extend(new.into_iter().map(|check| Explanation::of_check(check, rubric)));
    }
    let requirement = Requirement::find(&id).map(Explanation::of_requirement);
    match requirement.as_ref().or_else(|| all.iter().find(|it| it.id == id)) {
        Some(found) if format == Format::Json => console.print_json(found),
        Some(found) => console.print_styled(&found.to_string()),
        None => Err(unknown(&id, &all)),
    }
}

fn unknown(id: &str, all: &[Explanation]) -> Failure {
    let likeness = |known: &str| {
        f64::from(u8::from(known.contains(id))) + strsim::normalized_damerau_levenshtein(id, known)
    };
    let mut near: Vec<_> = all.iter().map(|it| (likeness(it.id), it.id)).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let near: Vec<_> = near.iter().filter(|it| it.0 >= 0.55).take(3).map(|it| it.1).collect();
    let advice = match near.as_slice() {
        [] => "run `ars explain` to list the ids".to_owned(),
        near => format!("did you mean {}?", near.join(" or ")),
    };
    Failure::new(Exit::Usage, "UNKNOWN_CHECK", format!("no check is named {id:?}; {advice}"))
}

#[derive(Serialize)]
struct Explanation {
    id: &'static str,
    title: &'static str,
    #[serde(flatten)]
    standard: Standard,
    fix: &'static str,
}

#[derive(Serialize)]
#[serde(tag = "standard", rename_all = "lowercase")]
enum Standard {
    Ars {
        rubric: Rubric,
        layer: Layer,
        points: u32,
        bonus: bool,
        measured: bool,
        reason: &'static str,
        example: &'static str,
    },
    Pages {
        severity: Severity,
        reason: &'static str,
        example: &'static str,
    },
    Anc {
        group: Group,
        tier: Option<Tier>,
        condition: Option<&'static str>,
    },
}

impl Explanation {
    fn of_check(check: &'static Check, rubric: Rubric) -> Self {
        let Check { layer, points, bonus, title, reason, fix, example, .. } = *check;
        let measured = rubric.measures(check.id);
        let standard = Standard::Ars { rubric, layer, points, bonus, measured, reason, example };
        Self { id: check.id.as_str(), title, standard, fix }
    }

    fn of_page_check(check: &'static PageCheck) -> Self {
        let PageCheck { severity, title, reason, advice: fix, example, .. } = *check;
        Self {
            id: check.id.as_str(),
            title,
            standard: Standard::Pages { severity, reason, example },
            fix,
        }
    }

    fn of_requirement(requirement: &Requirement) -> Self {
        let Requirement { id, group, tier, condition, title, fix, .. } = *requirement;
        Self { id, title, standard: Standard::Anc { group, tier, condition }, fix }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let section = |heading, body| format!("\n{BOLD}{heading}{BOLD:#}\n{body}\n");
        let fix = section("Fix", wrap(self.fix, "  "));
        let in_full = |reason, example| {
            let example = section("Example", textwrap::indent(example, "  "));
            format!("{}{fix}{example}", section("Why", wrap(reason, "  ")))
        };
        writeln!(f, "{BOLD}{}{BOLD:#}: {}", self.id, self.title)?;
        match self.standard {
            Standard::Ars { rubric, layer, points, bonus, measured, reason, example } => {
                let kind = if bonus { "bonus" } else { "base" };
                let plural = if points == 1 { "" } else { "s" };
                writeln!(f, "{DIM}{rubric}, {layer} layer, {points} {kind} point{plural}{DIM:#}")?;
                if !measured {
                    writeln!(f, "{YELLOW}{}{YELLOW:#}", where_measured(self.id))?;
                }
                f.write_str(&in_full(reason, example))
            }
            Standard::Pages { severity, reason, example } => {
                writeln!(f, "{DIM}A page finding, at worst a {severity}; not scored{DIM:#}")?;
                f.write_str(&in_full(reason, example))
            }
            Standard::Anc { group, tier, condition } => {
                let tier =
                    tier.map_or("beyond the standard".into(), |it| it.as_str().to_uppercase());
                writeln!(f, "{DIM}ANC {group} ({}), {tier}{DIM:#}", group.title())?;
                let applies = condition.map(|it| section("Applies if", wrap(it, "  ")));
                write!(f, "{}{fix}", applies.unwrap_or_default())
            }
        }
    }
}

fn where_measured(id: &str) -> String {
    match Rubric::ALL.iter().find(|rubric| id.parse().is_ok_and(|id| rubric.measures(id))) {
        Some(rubric) => format!("This rubric does not measure it; `--rubric {rubric}` does."),
        None => "No rubric measures it.".into(),
    }
}
