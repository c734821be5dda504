//! The body of `docs/checks.md`.

use std::fmt::{self, Write};

use ars_registry::{Check, Layer, Rubric};

pub(super) fn all() -> Result<String, fmt::Error> {
    let mut page = String::new();
    for &layer in Layer::ALL {
        writeln!(page, "\n## {layer:?}")?;
        for (check, rubric) in every_check().filter(|(check, _)| check.layer == layer) {
            section(&mut page, check, rubric)?;
        }
    }
    Ok(page.trim_start().to_owned())
}

/// Each check, with the first rubric that has it.
pub(super) fn every_check() -> impl Iterator<Item = (&'static Check, Rubric)> {
    Rubric::ALL.iter().enumerate().flat_map(|(place, &rubric)| {
        let is_new =
            move |it: &&Check| Rubric::ALL[..place].iter().all(|old| old.check(it.id).is_none());
        rubric.checks().iter().filter(is_new).map(move |check| (check, rubric))
    })
}

fn section(page: &mut String, check: &Check, first: Rubric) -> fmt::Result {
    let kind = if check.bonus { "bonus" } else { "base" };
    let plural = if check.points == 1 { "" } else { "s" };
    let measuring = Rubric::ALL.iter().filter(|rubric| rubric.measures(check.id));
    let measuring: Vec<_> = measuring.map(|rubric| format!("`{rubric}`")).collect();
    let measured = match measuring.len() {
        0 => " No rubric measures it.".to_owned(),
        all if all == Rubric::ALL.len() => String::new(),
        _ => format!(" Measured only by {}.", measuring.join(", ")),
    };
    writeln!(page, "\n### {}\n", check.id)?;
    writeln!(page, "**{}.** {} {kind} point{plural}.{measured}\n", check.title, check.points)?;
    writeln!(page, "{}", escape(check.reason))?;
    remedy(page, "Fix", check)?;
    let mut shown = vec![check.fix];
    for rubric in Rubric::ALL.iter().filter(|rubric| **rubric > first) {
        if let Some(other) = rubric.check(check.id).filter(|other| !shown.contains(&other.fix)) {
            shown.push(other.fix);
            remedy(page, &format!("Fix under `{rubric}`"), other)?;
        }
    }
    Ok(())
}

fn remedy(page: &mut String, label: &str, check: &Check) -> fmt::Result {
    writeln!(page, "\n{label}: {}\n", escape(check.fix))?;
    check
        .example
        .lines()
        .try_for_each(|line| writeln!(page, "{}", format!("    {line}").trim_end()))
}

fn escape(text: &str) -> String {
    text.replace(" _", " \\_").replace('$', "\\$")
}
