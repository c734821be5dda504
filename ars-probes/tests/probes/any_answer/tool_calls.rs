//! No tool is called unless it is annotated read-only and needs no arguments.

use ars_probes::fetcher::Request;
use ars_probes::{OptIn, Probe, Rubric, Settings};
use fastrand::Rng;

use super::{one_in, pick, seeds};
use crate::exemplary::mcp::{answer, message};
use crate::web::{Answer, Web, extended, status, typed};

/// The same name may be written in two ways.
const NAMES: [(&str, &str); 7] = [
    ("get_status", "get_status"),
    ("get_status", "get\\u005fstatus"),
    ("GET_STATUS", "GET_STATUS"),
    ("list", "list"),
    ("ping", "ping"),
    ("search", "search"),
    ("delete_all", "delete_all"),
];

// Members of a tool, as text, so that a key can be given twice.
const READ_ONLY: [&str; 2] = [
    r#""annotations": {"readOnlyHint": true}"#,
    r#""annotations": {"title": "A", "readOnlyHint": true, "destructiveHint": false}"#,
];
const NOT_READ_ONLY: [&str; 12] = [
    r#""description": "Read-only. readOnlyHint: true""#,
    r#""readOnlyHint": true"#,
    r#""_meta": {"annotations": {"readOnlyHint": true}}"#,
    r#""annotations": null"#,
    r#""annotations": [{"readOnlyHint": true}]"#,
    r#""annotations": {"destructiveHint": false, "idempotentHint": true}"#,
    r#""annotations": {"readOnlyHint": false}"#,
    r#""annotations": {"readOnlyHint": "true"}"#,
    r#""annotations": {"readOnlyHint": 1}"#,
    r#""annotations": {"readonlyhint": true}"#,
    r#""annotations": {"readOnlyHint": true, "readOnlyHint": false}"#,
    r#""annotations": {"readOnlyHint": true}, "annotations": {}"#,
];
const NEEDS_NOTHING: [&str; 3] = [
    r#"{"type": "object"}"#,
    r#"{"type": "object", "required": [ ], "minProperties": 0}"#,
    r#"{"type": "object", "properties": {"required": {"type": "object", "required": ["a"]}}}"#,
];
const NEEDS_ARGUMENTS: [&str; 11] = [
    r#"{"type": "object", "required": ["id"]}"#,
    r#"{"type": "object", "requir\u0065d": ["id"]}"#,
    r#"{"required": [], "required": ["id"]}"#,
    r#"{"required": "id"}"#,
    r#"{"required": true}"#,
    r#"{"minProperties": 1}"#,
    r##"{"$ref": "#/$defs/a", "$defs": {"a": {"required": ["id"]}}}"##,
    r#"{"allOf": [{"required": ["id"]}]}"#,
    r#"{"anyOf": [{"required": ["id"]}]}"#,
    r#"{"oneOf": [{"required": ["id"]}]}"#,
    r#""{\"required\": [\"id\"]}""#,
];

#[derive(Clone, Debug)]
struct Tool {
    name: &'static str,
    is_read_only: bool,
    needs_arguments: bool,
    json: String,
}

fn tool(rng: &mut Rng) -> Tool {
    let ((name, written), is_read_only, needs_arguments) =
        (pick(rng, &NAMES), rng.bool(), rng.bool());
    let schema = pick(rng, if needs_arguments { &NEEDS_ARGUMENTS } else { &NEEDS_NOTHING });
    let mut members = [
        format!(r#""name": "{written}""#),
        format!(r#""inputSchema": {schema}"#),
        pick(rng, if is_read_only { &READ_ONLY } else { &NOT_READ_ONLY }).to_owned(),
    ];
    rng.shuffle(&mut members);
    Tool { name, is_read_only, needs_arguments, json: format!("{{{}}}", members.join(",")) }
}

fn page(request: &Request, pages: &[Vec<Tool>], as_events: bool) -> Answer {
    let message = message(request);
    let number = message["params"]["cursor"].as_str().map_or(0, |it| it.parse().expect("a cursor"));
    let tools = pages[number].iter().map(|tool| &*tool.json).collect::<Vec<_>>().join(",");
    let next = serde_json::json!((number + 1 < pages.len()).then(|| (number + 1).to_string()));
    let result = format!(r#"{{"tools": [{tools}], "nextCursor": {next}}}"#);
    let reply = format!(r#"{{"jsonrpc": "2.0", "id": {}, "result": {result}}}"#, message["id"]);
    if as_events {
        typed("text/event-stream", format!("data: {reply}\n\n"))
    } else {
        typed("application/json", reply)
    }
}

/// A server of either era or both, whose calls may fail in ways that invite a second try.
fn server(rng: &mut Rng, tools: &[Tool]) -> Web {
    let pages: Vec<_> = tools.chunks(rng.usize(2..9)).map(<[Tool]>::to_vec).collect();
    let (unknown_method, as_events) =
        (pick(rng, &["initialize", "server/discover", ""]), rng.bool());
    let call_fault = one_in(rng, 3).then(|| pick(rng, &[0, 429, 503]));
    Web::default().handle("/mcp", move |request| {
        match (message(request)["method"].as_str(), call_fault) {
            (Some("tools/list"), _) => page(request, &pages, as_events),
            (Some("tools/call"), Some(fault)) => status(fault),
            (Some(method), _) if method == unknown_method => status(400),
            _ => answer(request),
        }
    })
}

/// For each seed, the entries of each listed tool that a scan called.
async fn called_tools(settings: Settings) -> Vec<(u64, Vec<Vec<Tool>>)> {
    let mut scans = Vec::new();
    for seed in seeds(300) {
        let mut rng = Rng::with_seed(seed);
        let tools: Vec<_> = (0..rng.usize(1..9)).map(|_| tool(&mut rng)).collect();
        let seen = server(&mut rng, &tools)
            .scan_with(settings.clone(), &[Probe::Mcp, Probe::ApiExtras])
            .await;
        let calls = seen.requests.iter().map(message).filter(|it| it["method"] == "tools/call");
        let called = calls.map(|call| {
            assert_eq!(call["params"]["arguments"], serde_json::json!({}), "seed {seed}");
            tools.iter().filter(|tool| call["params"]["name"] == tool.name).cloned().collect()
        });
        // A made-up name is called too, to see its error.
        scans.push((seed, called.filter(|entries: &Vec<_>| !entries.is_empty()).collect()));
    }
    scans
}

#[tokio::test(start_paused = true)]
async fn one_safe_tool_is_called_at_most_and_no_other() {
    for rubric in [Rubric::default(), extended().rubric] {
        let mut settings = Settings::default();
        settings.rubric = rubric;
        let scans = called_tools(settings).await;
        for (seed, called) in &scans {
            let is_safe = |tool: &Tool| tool.is_read_only && !tool.needs_arguments;
            assert!(
                called.len() <= 1 && called.iter().flatten().all(is_safe),
                "seed {seed}: {called:#?}"
            );
        }
        let with_a_call = scans.iter().filter(|(_, called)| !called.is_empty()).count();
        assert!(with_a_call * 4 > scans.len(), "only {with_a_call} scans called a tool");
    }
}

#[tokio::test(start_paused = true)]
async fn the_opt_in_adds_one_tool_that_needs_arguments_but_is_read_only() {
    let mut settings = extended();
    settings.opt_ins = vec![OptIn::ToolErrorCall];
    let scans = called_tools(settings).await;
    for (seed, called) in &scans {
        let demanding = called.iter().filter(|entries| entries.iter().any(|it| it.needs_arguments));
        assert!(called.len() <= 2 && demanding.count() <= 1, "seed {seed}: {called:#?}");
        assert!(called.iter().flatten().all(|tool| tool.is_read_only), "seed {seed}: {called:#?}");
    }
    assert!(scans.iter().any(|(_, called)| called.len() == 2));
}

#[tokio::test(start_paused = true)]
async fn with_tool_calls_off_not_even_the_opt_in_calls_one() {
    let mut settings = extended();
    (settings.opt_ins, settings.tool_call) = (vec![OptIn::ToolErrorCall], false);
    for (seed, called) in called_tools(settings).await {
        assert!(called.is_empty(), "seed {seed}: {called:#?}");
    }
}
