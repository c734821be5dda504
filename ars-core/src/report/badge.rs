//! A small SVG picture of a score.

use std::fmt;

use askama::Template;

use super::Report;
use super::inert::markup;
use crate::Grade;

/// How good a result is, as a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tone {
    /// Green.
    Good,
    /// Amber.
    Fair,
    /// Red.
    Poor,
    /// Grey, for what is neither good nor bad.
    Unknown,
}

impl Tone {
    /// Good from grade B up, and poor from D down.
    pub fn of(grade: Grade) -> Self {
        match grade {
            Grade::APlus | Grade::A | Grade::B => Self::Good,
            Grade::C => Self::Fair,
            Grade::D | Grade::F => Self::Poor,
        }
    }
}

/// The tone's class in [`STYLESHEET`](super::STYLESHEET).
impl fmt::Display for Tone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Good => "good",
            Self::Fair => "fair",
            Self::Poor => "poor",
            Self::Unknown => "skip",
        })
    }
}

/// A label and a coloured value side by side.
#[derive(Clone, Copy, Debug)]
pub struct Badge<'a> {
    label: &'a str,
    value: &'a str,
    tone: Tone,
}

impl<'a> Badge<'a> {
    /// A badge with any text. [`Report::badge`] makes a scorecard's.
    pub fn new(label: &'a str, value: &'a str, tone: Tone) -> Self {
        Self { label, value, tone }
    }

    /// An SVG document, 20 pixels high.
    pub fn svg(&self) -> String {
        let fill = match self.tone {
            Tone::Good => "#1a7f4b",
            Tone::Fair => "#9a6700",
            Tone::Poor => "#c2372f",
            Tone::Unknown => "#656d76",
        };
        markup(&Svg { badge: self, left: width(self.label), right: width(self.value), fill })
    }
}

#[derive(Template)]
#[template(path = "badge.svg")]
struct Svg<'a> {
    badge: &'a Badge<'a>,
    left: usize,
    right: usize,
    fill: &'static str,
}

/// An even number of pixels, padding included. `textLength` makes any font fit the estimate.
fn width(text: &str) -> usize {
    let advance = |character| match character {
        'i' | 'l' | 'j' | 'f' | 'r' | 't' | ' ' | '.' | '(' | ')' | '-' | '/' => 4,
        'm' | 'w' | '+' | '%' => 10,
        _ => 7,
    };
    (text.chars().map(advance).sum::<usize>() + 12).next_multiple_of(2)
}

impl Report<'_> {
    /// An SVG badge with the score and the grade, or the range of an incomplete scan.
    /// It names any rubric but the default.
    pub fn badge(&self) -> String {
        let label = match self.card.rubric() {
            Some(rubric) if rubric == Default::default() => "agent readiness".to_owned(),
            Some(rubric) => format!("agent readiness ({rubric})"),
            None => format!("agent readiness ({})", self.card.score_version),
        };
        Badge::new(&label, &self.standing(), self.tone()).svg()
    }
}
