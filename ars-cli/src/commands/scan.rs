//! `ars scan`

use std::path::{Path, PathBuf};

use ars_core::gate::{FailOn, Waivers};
use ars_core::pages::Pages;
use ars_core::{Scorecard, Target};

use crate::config;
use crate::console::Console;
use crate::failure::Failure;
use crate::gate::GateFlags;
use crate::print::{self, SiteReport};
use crate::save::Save;
use crate::scanning::{self, Options};

/// Give a site its Agent Readiness Score
///
/// Reads the homepage and the files that agents look for with GET requests, and tries the usual
/// places of an MCP server with JSON-RPC over POST. If there is a server, at most one read-only tool
/// is called. Outside services, such as Wikidata and npm, are asked about the site's name. Private
/// hosts are refused unless you allow them.
///
/// A folder is read as a static host would serve it, and no request is sent.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ars scan docs.example.com
  ars scan docs.example.com --json > card.json
  ars scan http://localhost:3000 --allow-private --public-url https://docs.example.com
  ars scan ./dist --pages all --baseline main.json --save sarif=ars.sarif")]
pub(crate) struct Args {
    /// A URL, a bare domain, or the folder of a built site or a codebase
    #[arg(value_name = "URL|FOLDER")]
    target: PathBuf,

    /// Name and classify the site as this URL, and read its links to that origin from the target
    #[arg(long, value_name = "URL", env = "ARS_PUBLIC_URL")]
    public_url: Option<String>,

    #[command(flatten)]
    pages: PageFlags,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    gate: GateFlags,

    #[command(flatten)]
    save: Save,

    #[command(flatten)]
    config: config::Choice,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Pages")]
struct PageFlags {
    /// Also read this many of the site's pages, or all of them, as an agent does
    #[arg(long, value_name = "N|all", env = "ARS_PAGES")]
    pages: Option<Pages>,

    /// Read only pages whose path matches, as in '/guides/*'. Can be repeated
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,

    /// Read no page whose path matches. Can be repeated
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,

    /// Read every locale and version, and not only the target's
    #[arg(long)]
    all_editions: bool,

    /// Exit with 1 if any page has a finding this grave or graver
    #[arg(long, value_name = "fail|warn", env = "ARS_FAIL_ON", value_parser = mildest)]
    fail_on: Option<FailOn>,
}

fn mildest(word: &str) -> Result<FailOn, &'static str> {
    match word.to_lowercase().as_str() {
        "fail" => Ok(FailOn::Fail),
        "warn" => Ok(FailOn::Warn),
        _ => Err("expected fail or warn"),
    }
}

impl PageFlags {
    fn choice(&self) -> Result<Option<Pages>, Failure> {
        let Self { include, exclude, all_editions, .. } = self;
        let Some(pages) = self.pages.clone() else {
            let is_narrowed = !include.is_empty() || !exclude.is_empty() || *all_editions;
            return match is_narrowed || self.fail_on.is_some() {
                true => Err(Failure::usage(
                    "--include, --exclude, --all-editions and --fail-on need --pages",
                )),
                false => Ok(None),
            };
        };
        let pages = include.iter().fold(pages.all_editions(*all_editions), Pages::include);
        Ok(Some(exclude.iter().fold(pages, Pages::exclude)))
    }
}

pub(crate) fn run(args: &Args, console: &Console, waivers: &Waivers) -> Result<(), Failure> {
    args.save.prepare()?;
    let baseline = args.gate.baseline.as_ref().map(Scorecard::read).transpose()?;
    let card = scan(args, console)?;
    // The gate says so if the baseline does not fit, which is no reason to lose the scan.
    let diff = baseline.as_ref().and_then(|old| old.diff(&card).ok());
    let judgement = args.gate.judge(&card, baseline, args.pages.fail_on, waivers);
    let folder = as_url(&args.target)?.is_none().then_some(args.target.as_path());
    let report =
        SiteReport { card: &card, diff: diff.as_ref(), verdict: judgement.verdict(), folder };
    print::result(console, &report.render(console.format(), console.verbose)?)?;
    args.save.write(|format| report.render(format, console.verbose))?;
    judgement.conclude(console)
}

fn scan(args: &Args, console: &Console) -> Result<Scorecard, Failure> {
    let url = as_url(&args.target)?;
    if url.is_none() && args.options.transport.uses_a_recording() {
        return Err(Failure::usage("a folder gets no requests to record or replay"));
    }
    let (mut builder, recording) = args.options.builder()?;
    if let Some(url) = &args.public_url {
        builder = builder.public_url(url);
    }
    if let Some(pages) = args.pages.choice()? {
        builder = builder.pages(pages);
    }
    let bar = console.progress("{spinner} {bar:30} {pos} of {len} {msg}");
    let listener = builder.on_progress(move |progress| {
        let (done, all) = progress.pages.unwrap_or((progress.finished, progress.total));
        bar.set_message(if progress.pages.is_some() { "pages read" } else { "probes done" });
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    });
    let scanner = listener.build()?;
    let outcome = match url {
        Some(url) => {
            scanning::block_on(scanner.scan(args.options.headers.add_to_target(Target::new(url))?))?
        }
        None => scanning::block_on(scanner.scan_dir(&args.target))?,
    };
    // A failed scan is worth replaying too, but a refused target is no reason to replace a file.
    let refused =
        outcome.as_ref().is_err_and(|it| matches!(it.code(), "INVALID_URL" | "SSRF_BLOCKED"));
    if !(refused && recording.would_replace_a_file()) {
        recording.save()?;
    }
    outcome.map_err(|error| match url {
        Some(word)
            if !word.is_empty() && !word.contains(['.', ':']) && error.code() == "INVALID_URL" =>
        {
            Failure::from(error).with_help("There is no folder of that name either.")
        }
        _ => error.into(),
    })
}

/// The target as a URL, or `None` if it is a folder.
pub(super) fn as_url(target: &Path) -> Result<Option<&str>, Failure> {
    let Some(text) = target.to_str().filter(|it| !it.starts_with('.') && !target.has_root()) else {
        return Ok(None);
    };
    if text.contains("://") || !target.exists() {
        return Ok(Some(text));
    }
    if text.split(['/', '\\']).next().is_some_and(|first| first.contains('.')) {
        let advice = format!("write ./{text} or https://{text}");
        return Err(Failure::usage(format!("{text} could be a path or a domain; {advice}")));
    }
    Ok(None)
}
