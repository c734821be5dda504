//! `--header`, whose value is never shown.

use ars_core::{ScannerBuilder, Target};

use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Headers {
    /// Send this header to the target's origin and nowhere else; no output shows its value. Can be
    /// repeated, and the variable takes one a line
    // It is parsed later, since the parser's errors quote the value.
    #[arg(short = 'H', long, value_name = "'NAME: VALUE'", value_delimiter = '\n')]
    #[arg(env = "ARS_HEADER", hide_env_values = true)]
    header: Vec<String>,

    /// Send the headers to this origin in place of the target's; a batch needs it
    #[arg(long, value_name = "URL", env = "ARS_HEADER_ORIGIN")]
    header_origin: Option<String>,
}

impl Headers {
    /// Whether there are headers that would go to any target.
    pub(crate) fn follow_the_target(&self) -> bool {
        self.header_origin.is_none() && self.pairs().next().is_some()
    }

    pub(crate) fn add_to_target(&self, target: Target) -> Result<Target, Failure> {
        self.pairs().filter(|_| self.header_origin.is_none()).try_fold(target, |target, pair| {
            let (name, value) = pair?;
            Ok(target.header(name, value)?)
        })
    }

    pub(crate) fn add_to_scanner(
        &self,
        builder: ScannerBuilder,
    ) -> Result<ScannerBuilder, Failure> {
        let Some(origin) = &self.header_origin else { return Ok(builder) };
        self.pairs().try_fold(builder, |builder, pair| {
            let (name, value) = pair?;
            Ok(builder.header(origin, name, value))
        })
    }

    fn pairs(&self) -> impl Iterator<Item = Result<(&str, &str), Failure>> {
        self.header.iter().filter(|line| !line.trim().is_empty()).map(|line| {
            let pair = line.split_once(':').filter(|(_, value)| !value.trim().is_empty());
            pair.ok_or_else(|| Failure::usage("a header needs a name and a value: 'Name: value'"))
        })
    }
}
