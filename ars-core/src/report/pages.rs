//! What every format says about the pages that were read.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::view::{Notice, counted, number};
use super::{Report, Tone};
use crate::CheckId;
use crate::pages::{AgentLimit, PageCheck, PageFinding, PageReport, PageSize, Severity};

/// How many pages that gave no answer are named.
const UNKNOWN: usize = 3;

pub(super) struct PagesView<'a> {
    pages: &'a PageReport,
}

/// The findings that share an id and a severity.
pub(super) struct Kind<'a> {
    pub(super) id: CheckId,
    pub(super) severity: Severity,
    /// The registry's row, unless the kind is from a later release.
    pub(super) check: Option<&'static PageCheck>,
    /// There is at least one.
    pub(super) findings: Vec<&'a PageFinding>,
}

/// A first folder of the site, or a place for the findings that belong to none.
#[derive(Default)]
pub(super) struct Section {
    pub(super) name: String,
    pub(super) pages: usize,
    findings: BTreeMap<Severity, usize>,
}

impl<'a> Report<'a> {
    pub(super) fn pages(&self) -> Option<PagesView<'a>> {
        Some(PagesView { pages: self.card.pages.as_ref()? })
    }
}

impl<'a> PagesView<'a> {
    pub(super) fn summary(&self) -> String {
        let PageReport { found, read, readable, ref findings, .. } = *self.pages;
        let rest =
            if found > read { format!(" ({} were found)", number(found)) } else { "".into() };
        let findings = match findings.len() {
            0 => "no findings".into(),
            count => counted(count, "finding"),
        };
        format!(
            "An agent can read {} of {}{rest}; {findings}.",
            number(readable),
            counted(read, "page")
        )
    }

    /// The readable pages in percent, rounded down so that 100 means all.
    pub(super) fn share(&self) -> usize {
        self.pages.readable.saturating_mul(100).checked_div(self.pages.read).unwrap_or(0).min(100)
    }

    pub(super) fn tone(&self) -> Tone {
        match self.share() {
            100 => Tone::Good,
            90.. => Tone::Fair,
            _ => Tone::Poor,
        }
    }

    /// What the findings leave out.
    pub(super) fn notices(&self) -> Vec<Notice<'a>> {
        let PageReport { unknown, left_out, .. } = self.pages;
        let unknown = (!unknown.is_empty()).then(|| {
            let such = if unknown.len() > UNKNOWN { ", such as" } else { "" };
            let words = format!("{} could not be judged{such}:", counted(unknown.len(), "page"));
            Notice::new(Tone::Fair, words, unknown.iter().take(UNKNOWN).map(String::as_str))
        });
        let left_out = left_out.iter().map(|it| Notice::new(Tone::Unknown, "Left out:", [&**it]));
        unknown.into_iter().chain(left_out).collect()
    }

    /// The gravest first, and then the most frequent.
    pub(super) fn kinds(&self) -> Vec<Kind<'a>> {
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for finding in &self.pages.findings {
            alike.entry((finding.id, finding.severity)).or_default().push(finding);
        }
        let kinds = alike.into_iter().map(|((id, severity), findings)| Kind {
            id,
            severity,
            check: PageCheck::find(id),
            findings,
        });
        let mut kinds: Vec<_> = kinds.collect();
        kinds.sort_by_key(|kind| Reverse((kind.severity, kind.findings.len())));
        kinds
    }

    /// Those with the gravest findings first, and then the largest.
    pub(super) fn sections(&self) -> Vec<Section> {
        let name = |page: &PageSize| match &*page.section {
            "" => "The top level".to_owned(),
            section => format!("{section}/"),
        };
        let by_url: BTreeMap<_, _> = self.pages.sizes.iter().map(|it| (&it.url, it)).collect();
        let mut sections = BTreeMap::<_, Section>::new();
        by_url.values().for_each(|page| sections.entry(name(page)).or_default().pages += 1);
        for finding in &self.pages.findings {
            let name = match by_url.get(&finding.url) {
                _ if finding.site_wide => "The whole site".into(),
                Some(page) => name(page),
                None => "Indexes and other files".into(),
            };
            *sections.entry(name).or_default().findings.entry(finding.severity).or_default() += 1;
        }
        let mut sections: Vec<_> =
            sections.into_iter().map(|(name, it)| Section { name, ..it }).collect();
        sections.sort_by_key(|section| Reverse((section.counts(), section.pages)));
        sections
    }

    /// Each page, with the severity of its finding for being too long, or else an empty text.
    pub(super) fn longest_first(&self) -> Vec<(&'a PageSize, &'static str)> {
        let too_long = self.pages.findings.iter().filter(|it| it.id == PageCheck::PAGE_TOO_LONG.id);
        let severities: BTreeMap<_, _> = too_long.map(|it| (&it.url, it.severity)).collect();
        let severity = |page: &PageSize| severities.get(&page.url).map_or("", |it| it.as_str());
        let mut pages: Vec<_> = self.pages.sizes.iter().map(|it| (it, severity(it))).collect();
        pages.sort_by_key(|(page, _)| Reverse(page.chars));
        pages
    }

    /// Each agent's limit, with the number of pages that are within it.
    pub(super) fn limits(&self) -> impl Iterator<Item = (&'static AgentLimit, usize)> {
        let within = |most| self.pages.sizes.iter().filter(|page| page.chars <= most).count();
        AgentLimit::ALL.iter().map(move |limit| (limit, within(limit.chars)))
    }

    /// A CSS background with a line at each agent's limit.
    pub(super) fn ticks(&self) -> String {
        let line = "linear-gradient(var(--tick) 0 0) no-repeat";
        let ticks =
            AgentLimit::ALL.iter().map(|it| format!("{line} {}% 0/1px 100%", scale(it.chars)));
        ticks.collect::<Vec<_>>().join(",")
    }
}

impl Kind<'_> {
    pub(super) fn title(&self) -> &'static str {
        self.check.map_or("A finding of a later release", |check| check.title)
    }

    pub(super) fn advice(&self) -> &str {
        self.check.map_or(&self.findings[0].advice, |check| check.advice)
    }
}

impl Section {
    pub(super) fn counts(&self) -> [(Severity, usize); 3] {
        [Severity::Fail, Severity::Warn, Severity::Note]
            .map(|severity| (severity, self.findings.get(&severity).copied().unwrap_or(0)))
    }
}

/// Such as `dist/index.html:12`, in a folder.
pub(super) fn place(finding: &PageFinding) -> Option<String> {
    Some(format!("{}:{}", finding.file.as_ref()?, finding.line.unwrap_or(1)))
}

pub(super) fn tone(severity: Severity) -> Tone {
    match severity {
        Severity::Fail => Tone::Poor,
        Severity::Warn => Tone::Fair,
        Severity::Note => Tone::Unknown,
    }
}

/// Where a length lies between a thousand and a million characters, in percent, by its logarithm.
pub(super) fn scale(chars: usize) -> f64 {
    (((chars as f64).log10() - 3.0) / 3.0 * 1_000.0).round().clamp(10.0, 1_000.0) / 10.0
}
