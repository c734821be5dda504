//! What a gate decided, and why.

use std::collections::BTreeMap;
use std::fmt;

use anstyle::{AnsiColor, Style};

use crate::sheet::Item;
use crate::text::{plain, wrap};

/// How many remarks of one [`Group`] are shown.
const SHOWN: usize = 5;

/// What a gate decided, and why.
///
/// `Display` gives the text that leads a report, and `{:#}` gives it in colour.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "a verdict fails nothing by itself; look at its outcome, or call Gate::assert"]
#[non_exhaustive]
pub struct Verdict {
    /// The decision.
    pub outcome: Outcome,
    /// What fails the gate.
    pub failures: Vec<Remark>,
    /// What the gate needed to see and could not.
    pub doubts: Vec<Remark>,
    /// What would have counted, but for a waiver.
    pub waived: Vec<Remark>,
    /// What is worth knowing and decides nothing, such as a waiver that is no longer needed.
    pub notes: Vec<Remark>,
    pub(crate) grounds: Vec<Ground>,
    pub(crate) marks: BTreeMap<[String; 4], Mark>,
}

/// A gate's decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every condition is met.
    Passed,
    /// At least one is not.
    Failed,
    /// None is known to be missed, but the scan saw too little to tell.
    Undecided,
}

/// One thing that a gate has to say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// The check, the requirement or the kind of finding, if it is about one.
    pub id: Option<String>,
    /// The page or the command, if it is about one.
    pub subject: Option<String>,
    /// The file and the line, as in `dist/index.html:12`, for a page of a folder.
    pub place: Option<String>,
    /// What happened, in the gate's own words. It goes on from the id.
    pub summary: String,
    /// What the scan saw, or a waiver's reason. It may quote the site.
    pub detail: Option<String>,
    /// What to do.
    pub advice: Option<String>,
    /// The identity of the item that it is about.
    pub(crate) item: Option<[String; 4]>,
}

/// Remarks that say the same of different pages or commands, so that one kind hides no other.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Group<'a> {
    /// The first few. There is at least one.
    pub shown: Vec<&'a Remark>,
    /// How many more there are.
    pub more: usize,
    /// The id that they share.
    pub id: Option<&'a str>,
    /// The advice that they share.
    pub advice: Option<&'a str>,
}

impl<'a> Group<'a> {
    /// Groups remarks, in the order in which each kind first comes.
    pub fn all(remarks: &'a [Remark]) -> Vec<Self> {
        let (mut groups, mut places) = (Vec::new(), BTreeMap::new());
        for remark in remarks {
            let (id, advice) = (remark.id.as_deref(), remark.advice.as_deref());
            let at = *places.entry((id, &remark.summary, advice)).or_insert_with(|| {
                groups.push(Self { shown: Vec::new(), more: 0, id, advice });
                groups.len() - 1
            });
            match &mut groups[at] {
                group if group.shown.len() < SHOWN => group.shown.push(remark),
                group => group.more += 1,
            }
        }
        groups
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ground {
    pub(crate) words: String,
    /// The ids that it rests on, or a cause that may quote the site.
    pub(crate) particulars: Vec<String>,
}

/// What became of an item that would count against the target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// With its place in [`Verdict::failures`].
    Failure(usize),
    /// With its place in [`Verdict::doubts`].
    Doubt(usize),
    /// With the waiver's reason.
    Waived(String),
}

impl Verdict {
    /// The outcome and its grounds in one line, which quotes no site and no file.
    pub fn headline(&self) -> String {
        let outcome = match self.outcome {
            Outcome::Passed if self.waived.is_empty() => "Gate passed",
            Outcome::Passed => "Gate passed with waivers",
            Outcome::Failed => "Gate failed",
            Outcome::Undecided => "Gate undecided",
        };
        let grounds: Vec<_> = self.grounds.iter().map(|ground| ground.words.as_str()).collect();
        format!("{outcome}: {}", grounds.join("; "))
    }

    /// The grounds of the outcome in one line, with the ids that they rest on.
    pub fn cause(&self) -> String {
        let grounds =
            self.grounds.iter().map(|Ground { words, particulars }| match &particulars[..] {
                [] => words.clone(),
                all => format!("{words}: {}", all.join(", ")),
            });
        grounds.collect::<Vec<_>>().join("; ")
    }

    /// The lists that are not empty, under their headings, the gravest first.
    pub fn sections(&self) -> Vec<(&'static str, &[Remark])> {
        let all = [
            ("Failed", &self.failures[..]),
            ("Could not be judged", &self.doubts),
            ("Waived", &self.waived),
            ("Notes", &self.notes),
        ];
        all.into_iter().filter(|(_, remarks)| !remarks.is_empty()).collect()
    }

    pub(crate) fn mark(&self, item: &Item) -> Option<&Mark> {
        self.marks.get(&item.identity().map(String::from))
    }
}

impl Remark {
    pub(crate) fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    pub(crate) fn about(item: &Item, summary: impl Into<String>) -> Self {
        let place = item.file.as_ref().zip(item.line);
        Self {
            place: place.map(|(file, line)| format!("{}:{line}", file.display())),
            id: Some(item.id.to_owned()),
            subject: item.subject().map(String::from),
            item: Some(item.identity().map(String::from)),
            ..Self::new(summary)
        }
    }

    pub(crate) fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()).filter(|it| !it.is_empty()), ..self }
    }

    pub(crate) fn advice<'a>(self, advice: impl Into<Option<&'a str>>) -> Self {
        Self { advice: advice.into().map(String::from), ..self }
    }

    /// The id, the page or the command, and what happened.
    pub(crate) fn heading(&self) -> String {
        let subject = self.subject.as_ref().map(|subject| format!("({subject})"));
        let words = self.id.iter().chain(&subject).chain([&self.summary]);
        words.map(String::as_str).collect::<Vec<_>>().join(" ")
    }
}

/// One line that is safe to print, without the advice.
impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&plain(&self.heading()))?;
        self.detail.iter().try_for_each(|detail| write!(f, ": {}", plain(detail)))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let color = match self.outcome {
            Outcome::Passed => AnsiColor::Green,
            Outcome::Failed => AnsiColor::Red,
            Outcome::Undecided => AnsiColor::Yellow,
        };
        let [loud, bold, dim] =
            [color.on_default().bold(), Style::new().bold(), Style::new().dimmed()]
                .map(|style| if f.alternate() { style } else { Style::new() });
        write!(f, "{loud}{}{loud:#}", wrap(&self.headline(), "", "  "))?;
        for (heading, remarks) in self.sections() {
            write!(f, "\n\n{bold}{heading}{bold:#}")?;
            for Group { shown, more, advice, .. } in Group::all(remarks) {
                for remark in shown {
                    write!(f, "\n{}", wrap(&remark.heading(), "  ", "    "))?;
                    for line in remark.detail.iter().chain(&remark.place) {
                        write!(f, "\n{dim}{}{dim:#}", wrap(line, "      ", "      "))?;
                    }
                }
                if more > 0 {
                    write!(f, "\n  and {more} more of this kind")?;
                }
                if let Some(advice) = advice {
                    write!(f, "\n{}", wrap(advice, "      → ", "        "))?;
                }
            }
        }
        Ok(())
    }
}
