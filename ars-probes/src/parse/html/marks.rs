//! What a page's elements and scripts give away: a bot challenge, a sign-in form, an empty app.

use html5ever::local_name;
use html5ever::tokenizer::Tag;

use super::elements::is_named;
use super::{attribute, is_json_ld};
use crate::text::{is_one_of, pattern};

/// The classes and ids of a challenge's elements.
const CHALLENGE_NAMES: [&str; 7] = [
    "cf-browser-verification",
    "cf-challenge",
    "cf-challenge-running",
    "g-recaptcha",
    "h-captcha",
    "px-captcha",
    "px-captcha-wrapper",
];
/// The ids of the elements into which frameworks render.
const MOUNTS: [&str; 7] = ["root", "app", "__next", "__nuxt", "svelte", "q-app", "main-app"];
const CHALLENGE_PLATFORM: &str = "/cdn-cgi/challenge-platform";
/// So much of each inline script and `noscript` is searched.
const SEARCHED_BYTES: usize = 16_000;

#[derive(Debug, Default)]
pub(crate) struct Marks {
    /// The first mark of a challenge. A page that was served may have it too, on a widget.
    pub(crate) challenge: Option<&'static str>,
    /// It is the gate of Anubis, which stands in for a page and is never part of one.
    pub(crate) is_anubis: bool,
    /// It loads AWS WAF's script, as that firewall's challenge does, and some served pages.
    pub(crate) has_waf_script: bool,
    pub(crate) has_password_field: bool,
    pub(crate) has_form: bool,
    /// The source of its `script` elements, tags included, less JSON-LD.
    pub(crate) script_chars: usize,
    pub(crate) has_mount: bool,
    /// A `noscript` element speaks of JavaScript.
    pub(crate) asks_for_scripts: bool,
    in_script: bool,
    in_noscript: bool,
    searched: String,
}

impl Marks {
    pub(super) fn text(&mut self, text: &str) {
        if self.in_script {
            self.script_chars += text.chars().count();
        }
        if (self.in_script || self.in_noscript) && self.searched.len() < SEARCHED_BYTES {
            self.searched.push_str(text);
        }
    }

    pub(super) fn open(&mut self, tag: &Tag) {
        for own in &tag.attrs {
            if is_named!(&own.name.local, "class" | "id") && self.challenge.is_none() {
                self.challenge = own.value.split_ascii_whitespace().find_map(|word| {
                    CHALLENGE_NAMES.into_iter().find(|name| word.eq_ignore_ascii_case(name))
                });
            }
        }
        let has_id =
            |ids: &[&str]| attribute(tag, local_name!("id")).is_some_and(|id| is_one_of(id, ids));
        match tag.name {
            local_name!("div") | local_name!("main") | local_name!("body") => {
                self.has_mount |= has_id(&MOUNTS)
            }
            local_name!("script") if !is_json_ld(tag) => {
                self.is_anubis |= has_id(&["anubis_challenge", "anubis_version"]);
                self.load(tag);
                self.in_script = true;
                let attributes = tag
                    .attrs
                    .iter()
                    .map(|own| own.name.local.len() + own.value.chars().count() + " =\"\"".len());
                self.script_chars += "<script></script>".len() + attributes.sum::<usize>();
            }
            local_name!("iframe") => self.load(tag),
            local_name!("noscript") => self.in_noscript = true,
            local_name!("form") => self.has_form = true,
            local_name!("input") => {
                self.has_password_field |= attribute(tag, local_name!("type"))
                    .is_some_and(|kind| kind.eq_ignore_ascii_case("password"))
            }
            _ => {}
        }
    }

    pub(super) fn close(&mut self, tag: &Tag) {
        if tag.name == local_name!("script") && std::mem::take(&mut self.in_script) {
            // Cloudflare's challenge names its script in a line of code.
            if loads_challenge_platform(&self.searched) {
                self.challenge.get_or_insert(CHALLENGE_PLATFORM);
            }
            self.searched.clear();
        } else if tag.name == local_name!("noscript") && std::mem::take(&mut self.in_noscript) {
            self.asks_for_scripts |= self.searched.to_ascii_lowercase().contains("javascript");
            self.searched.clear();
        }
    }

    fn load(&mut self, tag: &Tag) {
        let Some(url) = attribute(tag, local_name!("src")).map(str::to_ascii_lowercase) else {
            return;
        };
        self.is_anubis |= url.contains("/.within.website/x/cmd/anubis/");
        self.has_waf_script |= url.contains(".awswaf.");
        let is_part = |name: &&str| {
            url.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'))
                .any(|part| part == *name)
        };
        let named = || CHALLENGE_NAMES.into_iter().chain(["_incapsula_resource"]).find(is_part);
        let platform = loads_challenge_platform(&url).then_some(CHALLENGE_PLATFORM);
        self.challenge = self.challenge.or(platform).or_else(named);
    }
}

/// Cloudflare also adds a passive script, under `scripts/`, to pages that it serves.
fn loads_challenge_platform(text: &str) -> bool {
    text.contains(CHALLENGE_PLATFORM)
        && pattern!(r"/cdn-cgi/challenge-platform(/(?:h/\w+/)?scripts/)?")
            .captures_iter(text)
            .any(|found| found.get(1).is_none())
}
