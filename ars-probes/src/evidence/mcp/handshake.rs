//! How a conversation was opened, in either era of the protocol.

use url::Url;

use super::Step;
use crate::evidence::Miss;
use crate::parse::json::Json;
use crate::text::clip;

pub(crate) const MODERN_VERSION: &str = "2026-07-28";
pub(crate) const SKILLS_EXTENSION: &str = "io.modelcontextprotocol/skills";
const MOST_EXTENSIONS: usize = 50;
/// Errors that only a server of the modern revision gives.
const MODERN_ERRORS: [i64; 2] = [-32020, -32021];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Capability {
    Prompts,
    Resources,
    Logging,
}

impl Capability {
    const ALL: [Self; 3] = [Self::Prompts, Self::Resources, Self::Logging];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Prompts => "prompts",
            Self::Resources => "resources",
            Self::Logging => "logging",
        }
    }
}

/// What a server says of itself when it accepts a handshake.
#[derive(Debug, Clone)]
pub(crate) struct Greeting {
    pub(crate) version: Option<String>,
    pub(crate) capabilities: Vec<Capability>,
    pub(crate) extensions: Vec<String>,
}

impl Greeting {
    pub(crate) fn of_initialize(message: Json<'_>) -> Option<Self> {
        let fields @ [version, _, capabilities] =
            message.get("result").fields(["protocolVersion", "serverInfo", "capabilities"]);
        fields.into_iter().any(Json::is_set).then(|| Self::new(version, capabilities))
    }

    pub(crate) fn of_discovery(message: Json<'_>) -> Option<Self> {
        let [versions, capabilities] =
            message.get("result").fields(["supportedVersions", "capabilities"]);
        let modern = versions.items().find(|version| version.is(MODERN_VERSION))?;
        Some(Self::new(modern, capabilities))
    }

    fn new(version: Json<'_>, declared: Json<'_>) -> Self {
        let is_declared = |capability: &Capability| declared.get(capability.name()).is_set();
        let extensions =
            declared.get("extensions").members().into_iter().filter(|(_, it)| it.is_set());
        Self {
            extensions: extensions.take(MOST_EXTENSIONS).map(|(name, _)| clip(&name, 80)).collect(),
            version: version.filled_text().map(|version| clip(&version, 40)),
            capabilities: Capability::ALL.into_iter().filter(is_declared).collect(),
        }
    }
}

/// The handshakes that were tried.
pub(crate) struct Opening {
    pub(crate) endpoint: Url,
    pub(crate) legacy: Step<Greeting>,
    pub(crate) discovery: Option<Step<Greeting>>,
    pub(crate) new_style: Option<Step<Greeting>>,
}

impl Opening {
    /// In the order in which they were sent.
    pub(crate) fn steps(&self) -> impl Iterator<Item = &Step<Greeting>> {
        std::iter::once(&self.legacy).chain(&self.discovery).chain(&self.new_style)
    }

    /// The handshakes that were accepted, the preferred one first.
    pub(crate) fn accepted(&self) -> impl Iterator<Item = (&Step<Greeting>, &Greeting)> {
        let steps = self.discovery.iter().chain(&self.new_style).chain([&self.legacy]);
        steps.filter_map(|step| Some((step, step.outcome.as_ref().ok()?)))
    }

    pub(crate) fn is_accepted(&self) -> bool {
        self.accepted().next().is_some()
    }

    pub(crate) fn speaks_modern(&self) -> bool {
        let mut greetings =
            self.discovery.iter().chain(&self.new_style).flat_map(|step| &step.outcome);
        greetings.any(|greeting| greeting.version.as_deref() == Some(MODERN_VERSION))
    }

    /// `server/discover`, if it showed the modern revision.
    pub(crate) fn modern_discovery(&self) -> Option<&Step<Greeting>> {
        self.discovery.as_ref().filter(|step| {
            let code = step.error.as_ref().and_then(|error| error.code);
            step.outcome.is_ok() || code.is_some_and(|code| MODERN_ERRORS.contains(&code))
        })
    }

    pub(crate) fn extensions(&self) -> impl Iterator<Item = &str> {
        self.accepted().flat_map(|(_, greeting)| &greeting.extensions).map(String::as_str)
    }

    /// The handshakes that were neither accepted nor turned down.
    pub(crate) fn doubt(&self) -> Option<Miss> {
        let misses = self.steps().filter_map(|step| step.outcome.as_ref().err());
        Miss::all(misses.filter(|miss| miss.is_unanswered()).cloned())
    }
}
