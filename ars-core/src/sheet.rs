//! A site's scorecard in the terms of the gate, of diffs and of the formats for CI.

use ars_gate::{Item, Kind, Level, Range, Sheet, Subject};
use ars_registry::{CheckId, Status};

use crate::Scorecard;
use crate::pages::{PageCheck, PageFinding, Severity};
use crate::scorecard::{CheckResult, Source};

/// An outside service or a clock decides these, so losing sight of one is not the site's doing.
const OUTSIDE: [CheckId; 9] = [
    CheckId::AGENTIC_SEARCH_SPECIFIC,
    CheckId::AGENTIC_SEARCH_USECASE,
    CheckId::BRAND_SEARCH_ACCURACY,
    CheckId::DNS_CAA_RECORD,
    CheckId::MCP_REGISTRY_LISTED,
    CheckId::NPM_SDK_PACKAGE,
    CheckId::RESPONSE_LATENCY_P95,
    CheckId::SKILLS_SH_LISTED,
    CheckId::WIKIPEDIA_PRESENCE,
];

impl Subject for Scorecard {
    fn sheet(&self) -> Sheet<'_> {
        let checks = self.results.iter().map(|result| check(self, result));
        let unknown = self.pages.iter().flat_map(|pages| &pages.unknown);
        let whole = self.pages.as_ref().filter(|it| it.read >= it.found && it.unknown.is_empty());
        Sheet {
            target: &self.target,
            rubric: &self.score_version,
            medium: if self.source == Source::Folder { "a folder" } else { "a URL" },
            score: self.score.into(),
            uncapped: self.uncapped_score.filter(|&it| it > self.score).map(u32::from),
            attainable: self.attainable.map(u32::from),
            range: self.incomplete.as_ref().map(|it| Range {
                lowest: it.lowest.into(),
                highest: it.highest.into(),
                causes: &it.causes,
            }),
            unseen: unseen(self),
            read_pages: self.pages.is_some(),
            all_pages: whole
                .map(|it| it.sizes.iter().map(|it| (self.below(&it.url), &*it.url)).collect()),
            unknown_pages: unknown.map(|url| (self.below(url).to_owned(), &**url)).collect(),
            items: checks.chain(self.findings().iter().map(|it| finding(self, it))).collect(),
        }
    }
}

impl Scorecard {
    /// The page findings. In the sheet they follow the checks, in this order.
    pub(crate) fn findings(&self) -> &[PageFinding] {
        self.pages.as_ref().map_or(&[], |pages| &pages.findings)
    }

    /// A URL's path below the target, which is the same on a preview under another host or path.
    fn below<'a>(&self, url: &'a str) -> &'a str {
        let target = self.target.split('?').next().unwrap_or_default().trim_end_matches('/');
        // A folder with no public URL has paths for URLs.
        let rest = url.strip_prefix(target).or((!target.contains("://")).then_some(url));
        match rest {
            _ if url == self.target => "",
            Some("") => "",
            rest => rest.and_then(|it| it.strip_prefix('/')).unwrap_or_else(|| self.path_of(url)),
        }
    }
}

fn finding<'a>(card: &'a Scorecard, finding: &'a PageFinding) -> Item<'a> {
    let row = PageCheck::find(finding.id);
    let is_site_wide = finding.site_wide;
    let instance = match &finding.subject {
        _ if is_site_wide => "everywhere",
        Some(subject) => card.below(subject),
        None => "",
    };
    Item {
        id: finding.id.as_str(),
        part: card.below(&finding.url).to_owned(),
        instance: instance.to_owned(),
        kind: Kind::Page,
        group: "pages",
        level: match finding.severity {
            Severity::Note => Level::Note,
            Severity::Warn => Level::Warn,
            Severity::Fail => Level::Fail,
        },
        status: finding.severity.as_str(),
        is_site_wide,
        message: &finding.message,
        title: row.map_or("", |row| row.title),
        reason: row.map_or("", |row| row.reason),
        advice: Some(row.map_or(&finding.advice, |row| row.advice)),
        url: Some(&finding.url),
        file: finding.file.as_ref().map(Into::into),
        line: finding.line.and_then(|line| line.try_into().ok()),
        ..Item::default()
    }
}

fn unseen(card: &Scorecard) -> Option<String> {
    match &card.homepage.redirected_to {
        Some(url) => Some(format!("the homepage redirects to another domain, {url}")),
        None if card.homepage.readable => None,
        None if card.source == Source::Folder => {
            Some("the folder has no readable index.html, as a built site has".to_owned())
        }
        None => Some("the homepage is unreadable".to_owned()),
    }
}

fn check<'a>(card: &'a Scorecard, result: &'a CheckResult) -> Item<'a> {
    let id = result.check_id;
    let rubric = card.rubric().unwrap_or_default();
    let row = rubric.check(id);
    // A stored scorecard may advise on a check that its rubric can never pass.
    let can_pass = row.is_none() || rubric.measures(id);
    let fix = card.fixes.iter().find(|fix| fix.check_id == id).filter(|_| can_pass);
    let is_outside = card.source == Source::Url && OUTSIDE.contains(&id);
    let detail = result.evidence.as_ref().and_then(|evidence| evidence.detail.as_deref());
    Item {
        id: result.check_id.as_str(),
        kind: if is_outside { Kind::Outside } else { Kind::Check },
        group: result.layer.as_str(),
        level: level(card, result),
        status: result.status.as_str(),
        is_bonus: result.is_bonus,
        caps_score: card.caps().iter().any(|cap| cap.check_id == id),
        message: &result.message,
        title: row.map_or("", |row| row.title),
        reason: row.map_or("", |row| row.reason),
        advice: fix.map(|fix| row.map_or(&*fix.advice, |row| row.fix)),
        gain: fix.map_or(0, |fix| fix.gain.into()),
        url: result.evidence.as_ref().map(|evidence| evidence.url.as_str()),
        line: detail.and_then(line_number),
        ..Item::default()
    }
}

fn level(card: &Scorecard, result: &CheckResult) -> Level {
    match result.status {
        // A pass stands whatever else timed out: its evidence was seen.
        Status::Pass => Level::Pass,
        _ if result.timed_out || card.is_unknown(result.check_id) => Level::Unknown,
        Status::Warn => Level::Warn,
        Status::Fail => Level::Fail,
        Status::Na => Level::Absent,
        Status::Skip => Level::Skipped,
    }
}

/// From a detail such as `line 12: Disallow: /`.
fn line_number(detail: &str) -> Option<u32> {
    detail.strip_prefix("line ")?.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}
