//! Turns each operation of Swagger 2.0 or OpenAPI 3.0 to 3.2 into one `openapiv3::Operation`.
//!
//! Only what the rules read is copied, so each rule is written once. Fetched text never reaches
//! openapiv3's own deserialiser, which rejects 3.1, and panics or takes exponential time on some
//! tiny documents.

use std::borrow::Cow;
use std::collections::HashMap;

use openapiv3::{
    Content, MediaType, Operation, Parameter, ParameterData, ParameterSchemaOrContent, ReferenceOr,
    RequestBody, Response, Responses, StatusCode,
};

use super::references::{Limit, References, Resolved};
use crate::parse::json::{Json, MAX_ITEMS};
use crate::text::clip;

const METHODS: [&str; 9] =
    ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];
const MAX_PARAMETERS: usize = 1_000;
const MAX_ADDITIONAL: usize = 20;
const NAME_CHARS: usize = 100;
pub(super) const JSON: &str = "application/json";
/// Stands for all of a body's media types that are not JSON.
const OTHER: &str = "*/*";

pub(super) struct Lowered<'a, 'p> {
    pub(super) path: &'p str,
    /// The operation's key, or its path from the path item if it is an additional one.
    pub(super) method: &'p str,
    pub(super) operation: Operation,
    /// Whether it is served from somewhere other than the document's own servers.
    pub(super) has_own_servers: bool,
    pub(super) payment_info: Json<'a>,
}

/// A parameter, which in Swagger 2.0 may be the body.
#[derive(Clone)]
enum Input {
    Parameter(Box<Parameter>),
    Body(RequestBody),
    Other,
}

/// Each reference is lowered once.
type Cache<'a, T> = HashMap<Cow<'a, str>, Option<T>>;

#[derive(Default)]
struct Caches<'a> {
    inputs: Cache<'a, Input>,
    bodies: Cache<'a, RequestBody>,
    responses: Cache<'a, Response>,
}

/// Hands over the operations one at a time, so that they are never all in memory.
pub(super) fn each_operation<'a>(
    root: Json<'a>,
    paths: Json<'a>,
    is_secured: bool,
    mut visit: impl FnMut(&Lowered<'a, '_>),
) -> Result<(), Limit> {
    let (mut references, mut caches) = (References::new(root), Caches::default());
    let paths = paths.members();
    if paths.len() > MAX_ITEMS {
        return Err("of 100,000 paths");
    }
    let last_of_each: HashMap<_, _> =
        paths.iter().enumerate().map(|(place, (path, _))| (path.as_ref(), place)).collect();
    for (place, (path, item)) in paths.iter().enumerate() {
        if path.starts_with("x-") || last_of_each[path.as_ref()] != place {
            continue;
        }
        let mut fields = path_fields(*item);
        if let Some(reference) = fields.0[0].text() {
            let Resolved::Object(item) = references.follow(&reference)? else { continue };
            fields = path_fields(item);
        }
        let ([_, parameters, servers, additional], operations) = fields;
        let additional =
            additional.members().into_iter().take(MAX_ADDITIONAL).map(|(name, operation)| {
                (format!("additionalOperations/{}", clip(&name, NAME_CHARS)).into(), operation)
            });
        let operations = METHODS.map(Cow::Borrowed).into_iter().zip(operations).chain(additional);
        let shared = lower_inputs(parameters, &mut references, &mut caches)?;
        for (method, operation) in operations.filter(|(_, operation)| operation.is_object()) {
            let [id, parameters, body, responses, callbacks, security, own_servers, payment_info] =
                operation.fields([
                    "operationId",
                    "parameters",
                    "requestBody",
                    "responses",
                    "callbacks",
                    "security",
                    "servers",
                    "x-payment-info",
                ]);
            let mut operation = Operation {
                operation_id: id.text().map(String::from),
                request_body: resolve(body, &mut references, &mut caches.bodies, lower_body)?
                    .map(ReferenceOr::Item),
                responses: lower_errors(responses, &mut references, &mut caches)?,
                callbacks: callbacks.is_filled().then(Default::default).into_iter().collect(),
                security: if security.is_list() {
                    demands_credentials(security)
                } else {
                    is_secured
                }
                .then(|| vec![Default::default()]),
                ..Operation::default()
            };
            for input in lower_inputs(parameters, &mut references, &mut caches)?
                .into_iter()
                .chain(shared.iter().cloned())
            {
                match input {
                    Input::Parameter(parameter) => {
                        operation.parameters.push(ReferenceOr::Item(*parameter))
                    }
                    Input::Body(body) if operation.request_body.is_none() => {
                        operation.request_body = Some(ReferenceOr::Item(body))
                    }
                    Input::Body(_) | Input::Other => {}
                }
            }
            visit(&Lowered {
                path,
                method: &method,
                operation,
                has_own_servers: servers.is_filled() || own_servers.is_filled(),
                payment_info,
            });
        }
    }
    Ok(())
}

fn path_fields(item: Json<'_>) -> ([Json<'_>; 4], [Json<'_>; 9]) {
    let [get, put, post, delete, options, head, patch, trace, query] = METHODS;
    let [reference, parameters, servers, additional, operations @ ..] = item.fields([
        "$ref",
        "parameters",
        "servers",
        "additionalOperations",
        get,
        put,
        post,
        delete,
        options,
        head,
        patch,
        trace,
        query,
    ]);
    ([reference, parameters, servers, additional], operations)
}

/// An empty requirement among them makes credentials optional.
pub(super) fn demands_credentials(security: Json<'_>) -> bool {
    security.is_filled_list() && security.items().all(Json::is_filled)
}

/// `None` if there is no such item.
fn resolve<'a, T: Clone>(
    item: Json<'a>,
    references: &mut References<'a>,
    cache: &mut Cache<'a, T>,
    lower: fn(Json<'a>, &mut References<'a>) -> Result<T, Limit>,
) -> Result<Option<T>, Limit> {
    let Some(reference) = item.get("$ref").text() else {
        return item.is_object().then(|| lower(item, references)).transpose();
    };
    if let Some(known) = cache.get(&reference) {
        return Ok(known.clone());
    }
    let lowered = match references.follow(&reference)? {
        Resolved::Nowhere => None,
        Resolved::Unread => Some(lower(Json::default(), references)?),
        Resolved::Object(target) => Some(lower(target, references)?),
    };
    // Each entry is far larger than the text that it stands for.
    if cache.len() < MAX_ITEMS / 10 {
        cache.insert(reference, lowered.clone());
    }
    Ok(lowered)
}

fn lower_inputs<'a>(
    parameters: Json<'a>,
    references: &mut References<'a>,
    caches: &mut Caches<'a>,
) -> Result<Vec<Input>, Limit> {
    let parameters = parameters.items();
    if parameters.len() > MAX_PARAMETERS {
        return Err("of 1,000 parameters for one operation");
    }
    parameters
        .filter_map(|parameter| {
            resolve(parameter, references, &mut caches.inputs, |it, _| Ok(lower_input(it)))
                .transpose()
        })
        .collect()
}

fn lower_input(parameter: Json<'_>) -> Input {
    let [name, place, required, schema] = parameter.fields(["name", "in", "required", "schema"]);
    let parameter_data = ParameterData {
        name: clip(&name.text().unwrap_or_default(), NAME_CHARS),
        description: None,
        required: required.is_true(),
        deprecated: None,
        format: ParameterSchemaOrContent::Content(Content::new()),
        example: None,
        examples: Default::default(),
        explode: None,
        extensions: Default::default(),
    };
    Input::Parameter(Box::new(
        match place.text().unwrap_or_default().to_ascii_lowercase().as_str() {
            "query" => Parameter::Query {
                parameter_data,
                allow_reserved: false,
                style: Default::default(),
                allow_empty_value: None,
            },
            "header" => Parameter::Header { parameter_data, style: Default::default() },
            "body" => {
                return Input::Body(RequestBody {
                    content: content_of(JSON, schema.is_set()),
                    ..RequestBody::default()
                });
            }
            _ => return Input::Other,
        },
    ))
}

/// A body that may be JSON needs a schema for that. A form or an upload has it under its own type.
fn lower_body<'a>(body: Json<'a>, references: &mut References<'a>) -> Result<RequestBody, Limit> {
    let (mut exact, mut first_alike, mut others) = (None, None, Vec::new());
    body.get("content").each_member(|media_type, entry| {
        let essence = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        if media_type == JSON {
            exact = Some(entry);
        } else if essence == JSON
            || (essence.starts_with("application/") && essence.ends_with("+json"))
        {
            first_alike.get_or_insert(entry);
        } else if !essence.ends_with("xml") && others.len() < MAX_ADDITIONAL {
            others.push(entry);
        }
    });
    let entries = exact.or(first_alike).map_or(others, |json| vec![json]);
    let content = content_of(JSON, any_has_schema(entries, references)?);
    Ok(RequestBody { content, ..RequestBody::default() })
}

/// From OpenAPI 3.2 on, a media type may be a reference.
fn any_has_schema<'a>(
    media_types: Vec<Json<'a>>,
    references: &mut References<'a>,
) -> Result<bool, Limit> {
    for media_type in media_types {
        let [reference, schema, item_schema] = media_type.fields(["$ref", "schema", "itemSchema"]);
        let has_schema = match reference.text().map(|it| references.follow(&it)).transpose()? {
            Some(Resolved::Object(target)) => target.get("schema").or(target.get("itemSchema")),
            _ => schema.or(item_schema),
        };
        if has_schema.is_set() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Keeps the responses for errors: `default`, 402, and the rest as the ranges 4XX and 5XX.
fn lower_errors<'a>(
    responses: Json<'a>,
    references: &mut References<'a>,
    caches: &mut Caches<'a>,
) -> Result<Responses, Limit> {
    let mut lowered = Responses::default();
    for (key, response) in responses.members() {
        let status = match key.as_bytes() {
            b"402" => Some(StatusCode::Code(402)),
            [class @ (b'4' | b'5'), ..] => Some(StatusCode::Range(u16::from(class - b'0'))),
            _ if key.eq_ignore_ascii_case("default") => None,
            _ => continue,
        };
        let Some(response) = resolve(response, references, &mut caches.responses, lower_response)?
        else {
            continue;
        };
        match status {
            Some(status)
                if response.content.is_empty() && lowered.responses.contains_key(&status) => {}
            Some(status) => drop(lowered.responses.insert(status, ReferenceOr::Item(response))),
            None => lowered.default = Some(ReferenceOr::Item(response)),
        }
    }
    Ok(lowered)
}

fn lower_response<'a>(
    response: Json<'a>,
    references: &mut References<'a>,
) -> Result<Response, Limit> {
    let [schema, content] = response.fields(["schema", "content"]);
    let media_types = content.members().into_iter().map(|(_, entry)| entry).collect();
    let has_schema = schema.is_set() || any_has_schema(media_types, references)?;
    Ok(Response { content: content_of(OTHER, has_schema), ..Response::default() })
}

/// No rule looks into a schema, so a reference to nothing stands for any.
fn content_of(media_type: &str, has_schema: bool) -> Content {
    let entry = || {
        (
            media_type.to_owned(),
            MediaType { schema: Some(ReferenceOr::ref_("")), ..MediaType::default() },
        )
    };
    has_schema.then(entry).into_iter().collect()
}
