//! The report for a terminal.

use anstyle::{AnsiColor, Style};

use super::inert::{clipped, plain};
use super::pages::{PagesView, place, tone};
use super::view::{Advice, LayerView, Notice, TOP_FIXES, number};
use super::{Report, Tone};
use crate::Status;
use crate::scorecard::{CheckResult, Surface};

const COLUMNS: usize = 80;
/// Of a 24-line screen, less a line each for a hint and the prompt.
const LINES: usize = 22;
/// How many page findings of one kind are shown.
const FINDINGS: usize = 3;
const BAR_CELLS: usize = 20;
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

impl Report<'_> {
    /// Any [verdict](Self::verdict); then the score, the layers and as many of the top fixes as
    /// fit a screen of 80 by 24; then any page findings.
    pub fn text(&self) -> String {
        let mut lines = self.summary();
        self.add_fixes(&mut lines);
        lines.extend(self.pages().iter().flat_map(|pages| self.page_lines(pages)));
        if self.verbose {
            for layer in self.layers() {
                lines.extend([String::new(), self.paint(BOLD, layer.name())]);
                lines.extend(self.results_in(layer.layer).flat_map(|it| self.result_lines(it)));
            }
        }
        if let Some(inventory) = &self.card.inventory {
            lines.extend([String::new(), self.paint(BOLD, "Inventory (not scored)")]);
            lines.extend(inventory.iter().map(surface_line));
        }
        let verdict = match self.verdict {
            Some(verdict) if self.color => format!("{verdict:#}\n\n"),
            Some(verdict) => format!("{verdict}\n\n"),
            None => String::new(),
        };
        verdict + &lines.join("\n") + "\n"
    }

    fn summary(&self) -> Vec<String> {
        let card = self.card;
        let score = match self.grade() {
            Some(grade) => format!("{}/100  grade {grade}  {}", self.score(), grade.band()),
            None => format!("{}/100  incomplete", self.score()),
        };
        let rubric = format!("{}, {}", plain(&card.score_version), self.archetype());
        let style = if self.grade().is_some() { color(self.tone()).bold() } else { BOLD };
        let mut lines = vec![
            self.paint(BOLD, &plain(&card.target)),
            format!("{}  {}", self.paint(style, &score), self.paint(DIM, &rubric)),
        ];
        lines.extend(self.alerts().iter().flat_map(|it| self.notice_lines(it, "")));
        lines.push(String::new());
        lines.extend(self.layers().map(|layer| self.layer_line(&layer)));
        lines.push(format!("  {}", self.measured()));
        lines.extend(self.pillar().map(|pillar| format!("  {pillar}")));
        lines.extend(self.caveats().iter().flat_map(|it| self.notice_lines(it, "  ")));
        if card.pages.is_none() {
            lines.push(
                self.paint(DIM, "  Only the homepage was read; --pages all reads the others."),
            );
        }
        lines
    }

    fn notice_lines(&self, Notice { tone, words, quotes }: &Notice, indent: &str) -> Vec<String> {
        let quotes: Vec<_> = quotes.iter().map(|quote| clipped(quote, 2 * COLUMNS)).collect();
        let lines = wrap(&format!("{words} {}", quotes.join("; ")), indent, indent.len());
        lines.iter().map(|line| self.paint(color(*tone), line)).collect()
    }

    fn page_lines(&self, pages: &PagesView) -> Vec<String> {
        let heading = format!("{}  {}", self.paint(BOLD, "Pages"), pages.summary());
        let mut lines = vec![String::new(), heading];
        lines.extend(pages.notices().iter().flat_map(|it| self.notice_lines(it, "  ")));
        for kind in pages.kinds() {
            let severity = self.paint(color(tone(kind.severity)), kind.severity.as_str());
            let (id, count) = (self.paint(BOLD, kind.id.as_str()), number(kind.findings.len()));
            lines.push(format!("  {severity}  {id} ({count}): {}", kind.title()));
            let shown = if self.verbose { usize::MAX } else { FINDINGS };
            for finding in kind.findings.iter().take(shown) {
                // Neither is broken over lines, so that a terminal can open them.
                lines.push(format!("        {}", plain(&finding.url)));
                lines.extend(wrap(&plain(&finding.message), "          ", 10));
                let place = place(finding).map(|it| self.paint(DIM, &plain(&it)));
                lines.extend(place.map(|place| format!("          {place}")));
            }
            if let more @ 1.. = kind.findings.len().saturating_sub(shown) {
                lines.push(format!("        and {} more, which --verbose lists", number(more)));
            }
            lines.extend(wrap(&plain(kind.advice()), "        → ", 10));
        }
        lines
    }

    fn layer_line(&self, layer: &LayerView) -> String {
        let summary = layer.summary;
        let filled = (usize::from(layer.earned()) * BAR_CELLS + 50) / 100;
        let (bar, points) = if summary.applicable {
            let bar = self.paint(AnsiColor::Cyan.on_default(), &"█".repeat(filled))
                + &self.paint(DIM, &"░".repeat(BAR_CELLS - filled));
            (bar, format!("{}/{}", summary.base_earned, summary.base_max))
        } else {
            (self.paint(DIM, &"·".repeat(BAR_CELLS)), "-".into())
        };
        let bonus = match summary.bonus_earned {
            0 => String::new(),
            points => format!("+{points} bonus"),
        };
        let evidence = self.paint(DIM, &layer.evidence());
        format!("  {:<9}  {bar}  {points:>5} {bonus:<9}  {evidence}", layer.name())
    }

    fn add_fixes(&self, lines: &mut Vec<String>) {
        let advice = self.advice();
        if advice.is_empty() {
            return;
        }
        let heading = if self.verbose { "Fixes" } else { "Top fixes" };
        let note = self.paint(DIM, "(with what each alone adds to the score)");
        lines.extend([String::new(), format!("{} {note}", self.paint(BOLD, heading))]);
        for (index, advice) in advice.iter().enumerate() {
            let fix = self.fix_lines(advice);
            let fits = index < TOP_FIXES && lines.len() + fix.len() <= LINES;
            if !(self.verbose || index == 0 || fits) {
                break;
            }
            lines.extend(fix);
        }
    }

    fn fix_lines(&self, advice @ Advice { fix, result }: &Advice) -> Vec<String> {
        let gain = advice.gain();
        // The first number of a range stands in the column of the others.
        let padding = " ".repeat(4_usize.saturating_sub(gain.find(' ').unwrap_or(gain.len())));
        let gain = padding + &self.paint(color(advice.tone()), &gain);
        let id = self.paint(BOLD, fix.check_id.as_str());
        let finding = format!("{id}: {}", clipped(&result.message, 2 * COLUMNS));
        let mut lines = wrap(&finding, &format!("{gain}  "), 6);
        lines.extend(wrap(&plain(&fix.advice), "      → ", 8));
        lines
    }

    fn result_lines(&self, result: &CheckResult) -> Vec<String> {
        let CheckResult { check_id, status, earned_points, max_points, .. } = result;
        let style = match status {
            Status::Pass => color(Tone::Good),
            Status::Warn => color(Tone::Fair),
            Status::Fail => color(Tone::Poor),
            Status::Na | Status::Skip => DIM,
        };
        let status = self.paint(style, &format!("{status:<4}"));
        let bonus = if result.is_bonus { " bonus" } else { "" };
        let points = self.paint(DIM, &format!("{earned_points}/{max_points}{bonus}"));
        let mut lines = vec![format!("  {status}  {check_id}  {points}")];
        lines.extend(wrap(&plain(&result.message), "        ", 8));
        for evidence in result.places() {
            let place = format!("{} {}", evidence.url, evidence.detail.as_deref().unwrap_or(""));
            lines.push(format!("        {}", self.paint(DIM, plain(&place).trim_end())));
        }
        lines
    }

    fn paint(&self, style: Style, text: &str) -> String {
        if self.color { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }
}

fn surface_line(surface: &Surface) -> String {
    let place = surface.url.as_deref().unwrap_or(&surface.description);
    format!("  {:<8}  {:<13}  {}", surface.status, plain(&surface.kind), plain(place))
}

fn color(tone: Tone) -> Style {
    match tone {
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Fair => AnsiColor::Yellow.on_default(),
        Tone::Poor => AnsiColor::Red.on_default(),
        Tone::Unknown => DIM,
    }
}

/// Breaks at spaces only, so that a path or an id can be copied.
fn wrap(text: &str, first: &str, indent: usize) -> Vec<String> {
    let indent = " ".repeat(indent);
    let options = textwrap::Options::new(COLUMNS)
        .initial_indent(first)
        .subsequent_indent(&indent)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(Into::into).collect()
}
