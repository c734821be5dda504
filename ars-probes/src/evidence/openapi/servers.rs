//! Where a document says that its API is served.

use url::Url;

use super::Spec;
use crate::parse::json::Json;
use crate::site::{Site, folder_of, policy, with_path};
use crate::text::{has_word, is_one_of, words};

const MAX_SERVERS: usize = 100;
const MAX_VARIABLES: usize = 10;
const MAX_URL_BYTES: usize = 2_000;
const SANDBOX_WORDS: [&str; 6] = ["sandbox", "test", "testing", "testnet", "staging", "mock"];

#[derive(Debug)]
pub(super) struct Server {
    /// With each variable at its default.
    pub(super) url: String,
    /// Its URL as a sandbox, if it is one or a variable can make it one.
    sandbox_url: Option<String>,
}

pub(super) fn read(
    servers: Json<'_>,
    host: Json<'_>,
    base_path: Json<'_>,
    schemes: Json<'_>,
) -> Vec<Server> {
    if servers.is_filled_list() {
        return servers.items().take(MAX_SERVERS).filter_map(read_server).collect();
    }
    // Swagger 2.0 has one server, in three parts. With none at all, it is the document's own host.
    let is_http_only =
        schemes.is_filled_list() && !schemes.items().any(|scheme| scheme.is("https"));
    let origin = host
        .filled_text()
        .map(|host| format!("{}://{host}", if is_http_only { "http" } else { "https" }));
    let url =
        format!("{}{}", origin.unwrap_or_default(), base_path.filled_text().unwrap_or("/".into()));
    vec![Server { sandbox_url: says_sandbox(&url).then(|| url.clone()), url }]
}

fn read_server(server: Json<'_>) -> Option<Server> {
    let [template, description, variables] = server.fields(["url", "description", "variables"]);
    let is_short = |text: &str| text.len() <= MAX_URL_BYTES;
    let template = template.filled_text().filter(|template| is_short(template))?;
    let (mut url, mut sandbox_url) = (template.to_string(), template.to_string());
    for (name, variable) in variables.members().into_iter().take(MAX_VARIABLES) {
        let default = variable.get("default").scalar().filter(|value| is_short(value))?;
        let sandbox = variable
            .get("enum")
            .items()
            .filter_map(Json::text)
            .find(|value| is_short(value) && says_sandbox(value));
        url = Some(url.replace(&format!("{{{name}}}"), &default)).filter(|url| is_short(url))?;
        sandbox_url =
            Some(sandbox_url.replace(&format!("{{{name}}}"), &sandbox.unwrap_or(default)))
                .filter(|url| is_short(url))?;
    }
    let is_sandbox =
        says_sandbox(&sandbox_url) || description.text().is_some_and(|text| says_sandbox(&text));
    Some(Server { url, sandbox_url: is_sandbox.then_some(sandbox_url) })
}

pub(super) fn mention_sandbox(servers: Json<'_>) -> bool {
    let texts =
        servers.items().flat_map(|it| it.fields(["url", "description"])).filter_map(Json::text);
    let mut texts = texts.map(|text| text.to_ascii_lowercase());
    texts.any(|text| SANDBOX_WORDS.iter().any(|word| has_word(&text, word)))
}

fn says_sandbox(text: &str) -> bool {
    words(text).any(|word| SANDBOX_WORDS.contains(&word.as_str()))
}

impl Spec {
    fn servers(&self) -> &[Server] {
        self.facts.as_ref().map_or(&[], |facts| &facts.servers)
    }

    /// The first server on the site's own domain.
    pub(crate) fn own_server(&self, site: &Site) -> Option<Url> {
        self.servers()
            .iter()
            .filter_map(|server| site.resolve(&self.url, &server.url))
            .find(|url| site.owns(url))
    }

    /// An operation's URL on that server.
    pub(crate) fn own_url(&self, site: &Site, path: &str) -> Option<Url> {
        self.own_server(site)
            .map(|server| with_path(&server, &format!("{}{path}", folder_of(&server))))
    }

    /// The first sandbox that is on a real, public host.
    pub(crate) fn sandbox(&self, site: &Site) -> Option<Url> {
        let is_placeholder = |host: &str| {
            let mut labels = host.rsplit('.');
            let (last, before) =
                (labels.next().unwrap_or_default(), labels.next().unwrap_or_default());
            is_one_of(last, &["example", "test", "invalid"])
                || before == "example"
                || before.starts_with("your")
                || host.contains(['{', '}'])
        };
        let is_real = |url: &Url| {
            let is_public = matches!(policy::check(url), Ok(()) | Err(policy::Refusal::Port));
            is_public && (site.owns(url) || !is_placeholder(url.host_str().unwrap_or_default()))
        };
        self.servers()
            .iter()
            .filter_map(|server| site.resolve(&self.url, server.sandbox_url.as_ref()?))
            .find(is_real)
    }
}
