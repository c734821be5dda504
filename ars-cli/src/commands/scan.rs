//! `ars scan`

use std::path::{Path, PathBuf};

use ars_core::gate::Waivers;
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
  ars scan ./dist --baseline main.json --save sarif=ars.sarif")]
pub(crate) struct Args {
    /// A URL, a bare domain, or the folder of a built site or a codebase
    #[arg(value_name = "URL|FOLDER")]
    target: PathBuf,

    /// Name and classify the site as this URL, and read its links to that origin from the target
    #[arg(long, value_name = "URL", env = "ARS_PUBLIC_URL")]
    public_url: Option<String>,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    gate: GateFlags,

    #[command(flatten)]
    save: Save,

    #[command(flatten)]
    config: config::Choice,
}

pub(crate) fn run(args: &Args, console: &Console, waivers: &Waivers) -> Result<(), Failure> {
    args.save.prepare()?;
    let baseline = args.gate.baseline.as_ref().map(Scorecard::read).transpose()?;
    let card = scan(args, console)?;
    // The gate says so if the baseline does not fit, which is no reason to lose the scan.
    let diff = baseline.as_ref().and_then(|old| old.diff(&card).ok());
    let judgement = args.gate.judge(&card, baseline, None, waivers);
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
    let bar = console.progress("{spinner} Scanning: {pos} of {len} probes done");
    let listener = builder.on_progress(move |progress| {
        bar.set_length(progress.total as u64);
        bar.set_position(progress.finished as u64);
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
fn as_url(target: &Path) -> Result<Option<&str>, Failure> {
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
