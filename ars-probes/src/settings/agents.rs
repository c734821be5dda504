//! What a scan calls itself.

use http::HeaderValue;

use super::Settings;
use crate::SettingsError;
use crate::text::pattern;

const BROWSER: &str = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 \
    (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";
const NAME: &str = concat!("ars/", env!("CARGO_PKG_VERSION"));
const ABOUT: &str = "an independent Agent Readiness Score scanner";

/// The values of `User-Agent`.
pub(crate) struct Agents {
    pub(crate) for_sites: HeaderValue,
    /// For outside services, and for requests that are made openly under any rubric.
    pub(crate) own: HeaderValue,
}

impl Agents {
    pub(super) fn new(settings: &Settings) -> Result<Self, SettingsError> {
        let contact = settings.contact.as_deref().map(str::trim);
        let is_usable = |contact: &str| {
            pattern!(r"^(?:https?://[!-'*-~]+|[!-'*-~]+@[a-zA-Z0-9.-]+\.[a-zA-Z0-9-]+)$")
                .is_match(contact)
        };
        if !contact.is_none_or(is_usable) {
            let problem = "must be an email address, or a URL such as https://example.com/bots";
            return Err(SettingsError::new("the contact", problem));
        }
        let about = contact.map_or(ABOUT.to_owned(), |contact| format!("{ABOUT}; {contact}"));
        let (for_sites, own) = match (&settings.user_agent, contact) {
            (Some(custom), Some(contact)) => (custom.clone(), format!("{custom} ({contact})")),
            (Some(custom), None) => (custom.clone(), custom.clone()),
            (None, _) if settings.rubric.fetching().names_itself => {
                (format!("Mozilla/5.0 (compatible; {NAME}; {about})"), format!("{NAME} ({about})"))
            }
            (None, _) => (BROWSER.to_owned(), format!("{NAME} ({about})")),
        };
        let value = |text: String| {
            HeaderValue::try_from(text)
                .map_err(|_| SettingsError::new("the User-Agent", "has a control character"))
        };
        Ok(Self { for_sites: value(for_sites)?, own: value(own)? })
    }
}

impl Settings {
    /// Whether services can tell from the User-Agent whom to write to.
    pub(super) fn gives_a_contact(&self) -> bool {
        let has_one = |agent: &str| {
            pattern!(r"https?://|[a-zA-Z0-9]@[a-zA-Z0-9-]+\.[a-zA-Z]").is_match(agent)
        };
        self.contact.is_some() || self.user_agent.as_deref().is_some_and(has_one)
    }
}
