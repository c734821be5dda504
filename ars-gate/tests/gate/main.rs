//! The gate, waivers and exports, over sheets that are written by hand.

mod export;
mod verdict;

use ars_gate::{Item, Kind, Level, Sheet, Subject};

#[derive(Clone)]
struct Card(Sheet<'static>);

impl Subject for Card {
    fn sheet(&self) -> Sheet<'_> {
        self.0.clone()
    }
}

fn card(items: impl IntoIterator<Item = Item<'static>>) -> Card {
    let items = items.into_iter().collect();
    Card(Sheet { target: "acme", score: 50, read_pages: true, items, ..Sheet::default() })
}

fn check(id: &'static str, level: Level) -> Item<'static> {
    let status = match level {
        Level::Pass => "pass",
        Level::Note => "note",
        Level::Warn => "warn",
        Level::Fail => "fail",
        _ => "skip",
    };
    let (message, advice) = ("It gave 404", Some("Publish it."));
    Item { id, level, status, message, advice, group: "access", ..Item::default() }
}

fn finding(id: &'static str, url: &'static str, level: Level) -> Item<'static> {
    let part = url.trim_start_matches("https://acme.example/").to_owned();
    let file = Some(format!("dist/{part}index.html").into());
    Item { kind: Kind::Page, group: "pages", url: Some(url), part, file, ..check(id, level) }
}
