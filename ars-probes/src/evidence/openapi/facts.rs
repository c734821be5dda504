//! Boils a document down to what the checks ask of it.

use std::collections::HashSet;

use openapiv3::{Parameter, ReferenceOr, StatusCode};

use super::lower::{JSON, Lowered, demands_credentials, each_operation};
use super::references::Limit;
use super::servers::{self, Server};
use crate::parse::json::Json;
use crate::text::{clip, is_one_of, pattern, words};

const SEARCH_PARAMETERS: [&str; 4] = ["q", "query", "search", "filter"];
const CURSOR_PARAMETERS: [&str; 10] = [
    "cursor",
    "after",
    "before",
    "starting_after",
    "ending_before",
    "page_token",
    "pageToken",
    "next_token",
    "continuation",
    "marker",
];
const MAX_PAID_GETS: usize = 3;

/// The JSON pointer of the first operation of which something is true.
type First = Option<String>;

#[derive(Debug, Default)]
pub(crate) struct Facts {
    pub(crate) version: String,
    pub(super) servers: Vec<Server>,
    pub(crate) has_versioned_base: bool,
    pub(crate) has_webhooks: bool,
    pub(crate) texts: Texts,
    pub(crate) operations: usize,
    pub(crate) bodies: usize,
    pub(crate) typed_errors: usize,
    pub(crate) versioned_paths: usize,
    pub(crate) unnamed: First,
    pub(crate) named_twice: First,
    pub(crate) untyped_body: First,
    pub(crate) idempotent: First,
    pub(crate) searching: First,
    pub(crate) cursor_paged: First,
    pub(crate) bulk: First,
    /// With `batch` or `bulk` between separators in its path, or anywhere in its id.
    pub(crate) bulk_by_any_sign: First,
    /// Whether a server's URL or description has a word for a sandbox, whatever its host.
    pub(crate) mentions_sandbox: bool,
    /// The first GET that needs nothing but query parameters: its path, and their names.
    pub(crate) demanding_get: Option<(String, Vec<String>)>,
    pub(crate) payments: PaymentFacts,
}

/// What the document says of payment protocols.
#[derive(Debug, Clone, Default)]
pub(crate) struct PaymentFacts {
    /// The paths of the first GETs that declare a 402.
    pub(crate) paid_gets: Vec<String>,
    /// The `x-payment-info` of the first operations that declare a 402.
    pub(crate) payment_offers: Vec<String>,
    pub(crate) creates_checkout: bool,
    pub(crate) completes_checkout: bool,
    pub(crate) delegates_payment: bool,
}

/// What any key or string in the document says, whether or not an operation refers to it.
#[derive(Debug, Default)]
pub(crate) struct Texts {
    pub(crate) rate_limit_header: bool,
    pub(crate) curl_example: bool,
    pub(crate) code_samples: bool,
    pub(crate) problem_details: bool,
}

impl Facts {
    pub(crate) fn read(root: Json<'_>) -> Result<Self, Limit> {
        let [
            openapi,
            swagger,
            paths,
            webhooks,
            x_webhooks,
            security,
            servers,
            host,
            base_path,
            schemes,
        ] = root.fields([
            "openapi",
            "swagger",
            "paths",
            "webhooks",
            "x-webhooks",
            "security",
            "servers",
            "host",
            "basePath",
            "schemes",
        ]);
        let version = pattern!(r"/(?:[vV][0-9]+(?:$|[^A-Za-z0-9_])|[0-9]+\.[0-9]+(?:$|/))");
        let listed = servers::read(servers, host, base_path, schemes);
        // A variable with no default leaves a server out of that list.
        let templates = servers.items().filter_map(|server| server.get("url").text());
        let mut urls =
            templates.chain(base_path.text()).chain(listed.iter().map(|it| it.url.as_str().into()));
        let has_versioned_base = urls.any(|url| version.is_match(&url));
        drop(urls);
        let mut facts = Self {
            version: clip(&openapi.or(swagger).scalar().unwrap_or_default(), 20),
            servers: listed,
            has_versioned_base,
            mentions_sandbox: servers::mention_sandbox(servers),
            has_webhooks: webhooks.is_filled() || x_webhooks.is_set(),
            texts: Texts::read(root),
            ..Self::default()
        };
        let mut ids = HashSet::new();
        each_operation(root, paths, demands_credentials(security), |lowered| {
            facts.note_quality(lowered, &mut ids);
            facts.note_requests(lowered);
        })?;
        Ok(facts)
    }

    fn note_quality(
        &mut self,
        lowered @ Lowered { path, method, operation, .. }: &Lowered<'_, '_>,
        ids: &mut HashSet<String>,
    ) {
        let note = |first: &mut First, is_true: bool| {
            if is_true && first.is_none() {
                *first = Some(lowered.pointer());
            }
        };
        let id = operation.operation_id.as_deref().unwrap_or_default();
        let body = operation.request_body.as_ref().and_then(ReferenceOr::as_item);
        let mut errors = operation
            .responses
            .default
            .iter()
            .chain(operation.responses.responses.values())
            .filter_map(ReferenceOr::as_item);
        let has_query =
            |names: &[&str]| lowered.queries().any(|parameter| is_one_of(&parameter.name, names));
        let is_idempotency_key = |parameter: &Parameter| {
            matches!(parameter, Parameter::Header { .. })
                && parameter.parameter_data_ref().name.eq_ignore_ascii_case("Idempotency-Key")
        };
        let is_version = |segment: &str| {
            pattern!(r"^(?:[vV][0-9]+(?:\.[0-9]+)?|[0-9]+\.[0-9]+)$").is_match(segment)
        };
        let lower_case = path.to_ascii_lowercase();
        let is_bulk = |text: &str| words(text).any(|word| word == "batch" || word == "bulk");

        self.operations += 1;
        self.bodies += usize::from(body.is_some());
        self.typed_errors += usize::from(
            errors.any(|response| response.content.values().any(|entry| entry.schema.is_some())),
        );
        self.versioned_paths += usize::from(
            path.split('/').filter(|segment| !segment.is_empty()).take(2).any(is_version),
        );
        self.has_webhooks |= !operation.callbacks.is_empty();
        note(&mut self.unnamed, id.trim().is_empty());
        note(&mut self.named_twice, !ids.insert(id.to_owned()));
        note(
            &mut self.untyped_body,
            body.is_some_and(|body| {
                body.content.get(JSON).is_none_or(|entry| entry.schema.is_none())
            }),
        );
        note(&mut self.idempotent, lowered.parameters().any(is_idempotency_key));
        note(
            &mut self.searching,
            ["search", "query", "find"].iter().any(|word| lower_case.contains(word))
                || (*method == "get" && has_query(&SEARCH_PARAMETERS)),
        );
        note(&mut self.cursor_paged, has_query(&CURSOR_PARAMETERS));
        note(&mut self.bulk, is_bulk(path) || is_bulk(id));
        note(
            &mut self.bulk_by_any_sign,
            lower_case.split(['/', '_', '.', '-']).any(|part| part == "batch" || part == "bulk")
                || pattern!(r"(?i-u)batch|bulk").is_match(id),
        );
    }

    /// Notes the operations that a scan may try, and those of payment protocols.
    fn note_requests(
        &mut self,
        lowered @ Lowered { path, method, operation, .. }: &Lowered<'_, '_>,
    ) {
        let is_plain_get = *method == "get"
            && path.starts_with('/')
            && !path.contains('{')
            && !lowered.has_own_servers;
        // An error might rightly name a missing header in place of the parameter.
        let is_open = operation.security.is_none()
            && !lowered.parameters().any(
                |it| matches!(it, Parameter::Header { parameter_data, .. } if parameter_data.required),
            );
        if is_plain_get && is_open && self.demanding_get.is_none() {
            let required: Vec<_> = lowered
                .queries()
                .filter(|parameter| parameter.required)
                .map(|parameter| parameter.name.clone())
                .collect();
            self.demanding_get = (!required.is_empty()).then(|| ((*path).to_owned(), required));
        }
        if operation.responses.responses.contains_key(&StatusCode::Code(402)) {
            if is_plain_get && self.payments.paid_gets.len() < MAX_PAID_GETS {
                self.payments.paid_gets.push((*path).to_owned());
            }
            if (1..16_000).contains(&lowered.payment_info.raw().len())
                && self.payments.payment_offers.len() < 20
            {
                self.payments.payment_offers.push(lowered.payment_info.raw().to_owned());
            }
        }
        if *method == "post" {
            self.payments.creates_checkout |= path.ends_with("/checkout_sessions");
            self.payments.completes_checkout |=
                path.contains("/checkout_sessions/") && path.ends_with("/complete");
            self.payments.delegates_payment |= path.ends_with("/agentic_commerce/delegate_payment");
        }
    }
}

impl Lowered<'_, '_> {
    fn pointer(&self) -> String {
        format!(
            "/paths/{}/{}",
            clip(self.path, 200).replace('~', "~0").replace('/', "~1"),
            self.method
        )
    }

    fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.operation.parameters.iter().filter_map(ReferenceOr::as_item)
    }

    fn queries(&self) -> impl Iterator<Item = &openapiv3::ParameterData> {
        self.parameters()
            .filter(|parameter| matches!(parameter, Parameter::Query { .. }))
            .map(Parameter::parameter_data_ref)
    }
}

impl Texts {
    fn read(root: Json<'_>) -> Self {
        let mut found = Self::default();
        for text in root.texts() {
            if text.starts_with(['r', 'R', 'x', 'X']) {
                found.rate_limit_header |=
                    pattern!(r"(?i-u)^(?:retry-after|(?:x-)?rate-?limit[a-z0-9_-]*)$")
                        .is_match(&text);
                found.code_samples |= is_one_of(&text, &["x-codeSamples", "x-code-samples"]);
            }
            found.curl_example |= text.contains("curl ")
                && pattern!(r#"curl +(?:--?[A-Za-z]|https?:|["\\\r\n])"#).is_match(&text);
            found.problem_details |= text.contains("application/problem+json");
        }
        found
    }
}
