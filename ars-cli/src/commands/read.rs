//! `ars read`

use std::path::PathBuf;

use ars_core::pages::PageText;
use ars_core::report::plain;
use ars_core::{Scanner, Target};
use clap::builder::BoolishValueParser;
use serde_json::json;

use super::scan::as_url;
use crate::console::{Console, Format};
use crate::failure::Failure;
use crate::input;
use crate::scanning::{self, Headers, Transport};
use crate::style::YELLOW;

/// Print one page as the text that an agent gets
///
/// Asks for Markdown, as agents do, and turns HTML into Markdown with its menus and without running
/// its scripts. A line marks each place where a known agent's limit cuts the text off.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ars read https://docs.example.com/start/
  ars read ./dist/start/index.html --json")]
pub(crate) struct Args {
    /// A URL, or an HTML or Markdown file
    #[arg(value_name = "URL|FILE")]
    target: PathBuf,

    /// Let the page's own host and port be private, as localhost is
    #[arg(long, env = "ARS_ALLOW_PRIVATE", value_parser = BoolishValueParser::new())]
    allow_private: bool,

    #[command(flatten)]
    headers: Headers,

    #[command(flatten)]
    transport: Transport,
}

pub(crate) fn run(args: &Args, console: &Console) -> Result<(), Failure> {
    let format = console.format_among(&[Format::Text, Format::Json])?;
    let page = match args.target.is_file() {
        false if let Some(url) = as_url(&args.target)? => fetch(args, url)?,
        _ => PageText::of(&input::read(&args.target, 16)?),
    };
    if format == Format::Json {
        let cuts = page
            .cuts()
            .map(|(it, _)| json!({"agent": it.agent, "chars": it.chars, "source": it.source}));
        let (chars, cuts) = (page.text.chars().count(), cuts.collect::<Vec<_>>());
        return console.print_json(
            &json!({"text": page.text, "chars": chars, "wasHtml": page.was_html, "cuts": cuts}),
        );
    }
    let safe = |text: &str| text.lines().map(|line| plain(line) + "\n").collect::<String>();
    let (mut shown, mut start) = (String::new(), 0);
    for (limit, end) in page.cuts() {
        let mark = format!(
            "──── {} stops here, at {} characters ({}) ────",
            limit.agent, limit.chars, limit.detail
        );
        shown += &format!("{}{YELLOW}{mark}{YELLOW:#}\n", safe(&page.text[start..end]));
        start = end;
    }
    console.print_styled(&(shown + &safe(&page.text[start..])))
}

fn fetch(args: &Args, url: &str) -> Result<PageText, Failure> {
    let builder =
        args.headers.add_to_scanner(Scanner::builder().allow_private(args.allow_private))?;
    let (builder, recording) = args.transport.add_to_scanner(builder)?;
    let page =
        scanning::block_on(builder.build()?.read(args.headers.add_to_target(Target::new(url))?))??;
    recording.save()?;
    Ok(page)
}
