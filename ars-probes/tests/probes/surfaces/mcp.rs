use ars_probes::Status::{Fail, Pass, Skip, Warn};
use ars_probes::{Archetype, CheckId, Probe};
use serde_json::{Value, json};

use crate::mcp_server::{McpServer, read_only, tools_called};
use crate::web::{Seen, changed, hang, json, status, typed};
use crate::{bare_site, scan, settings};

async fn scan_server(server: McpServer) -> Seen {
    scan(&server.at("/mcp", bare_site()), Probe::Mcp).await
}

fn with_tools(tools: Value) -> McpServer {
    McpServer { tools: vec![tools], ..McpServer::default() }
}

#[tokio::test(start_paused = true)]
async fn a_missing_server_is_penalised_once() {
    let no_hits = [
        status(401),
        typed("text/event-stream", "event: news\ndata: hello\n\n"),
        json(&json!({"name": "Acme"})),
    ];
    for answer in no_hits {
        let seen = scan(&bare_site().with("/mcp", answer), Probe::Mcp).await;
        seen.gives(CheckId::MCP_SERVER_MANIFEST, Warn, "POST /mcp");
        assert_eq!(
            seen.observations.findings.iter().filter(|it| it.status.is_problem()).count(),
            1
        );
    }
}

#[tokio::test(start_paused = true)]
async fn both_eras_are_spoken_as_json_and_as_streams() {
    for (legacy, modern, compatibility) in
        [(true, false, Warn), (false, true, Warn), (true, true, Pass)]
    {
        for streams in [false, true] {
            scan_server(McpServer { legacy, modern, streams, ..McpServer::default() })
                .await
                .gives(CheckId::MCP_WIRE_COMPATIBILITY, compatibility, "")
                .gives(CheckId::MCP_PROTOCOL_VERSION, Pass, "")
                .gives(CheckId::MCP_TOOLS_LISTING, Pass, "")
                .gives(CheckId::MCP_PROMPTS_LISTING, Pass, "")
                .gives(CheckId::MCP_RESOURCES_LISTING, Warn, "")
                .gives(CheckId::MCP_AUTH_REQUIREMENT, Pass, "")
                .gives(CheckId::MCP_ERROR_REPORTING, Pass, "")
                .gives(CheckId::MCP_HONEST_SCHEMAS, Pass, "");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_card_that_leads_nowhere_does_not_end_the_search() {
    let card = json!({"name": "Acme", "tools": []});
    let site = bare_site().with("/mcp.json", json(&card).after_ms(2_000));
    scan(&site, Probe::Mcp).await.gives(CheckId::MCP_SERVER_MANIFEST, Warn, "names no server");
    scan(&McpServer::default().at("https://mcp.acme.example/", site), Probe::Mcp)
        .await
        .gives(CheckId::MCP_SERVER_MANIFEST, Pass, "mcp.acme.example")
        .gives(CheckId::MCP_TOOLS_LISTING, Pass, "");
}

#[tokio::test(start_paused = true)]
async fn a_card_leads_to_its_server() {
    let card = json!({"name": "Acme", "remotes": [{"url": "/agents"}]});
    let site = McpServer::default().at("/agents", bare_site()).with("/mcp.json", json(&card));
    scan(&site, Probe::Mcp).await.gives(CheckId::MCP_HONEST_SCHEMAS, Pass, "/agents");
}

#[tokio::test(start_paused = true)]
async fn a_legacy_sse_server_opens_with_its_endpoint() {
    let site =
        bare_site().with("/sse", typed("text/event-stream", "event: endpoint\ndata: /m\n\n"));
    scan(&site, Probe::Mcp).await.gives(CheckId::MCP_TRANSPORT_SSE, Pass, "").gives(
        CheckId::MCP_TRANSPORT_STREAMABLE,
        Warn,
        "",
    );
}

#[tokio::test(start_paused = true)]
async fn docs_and_products_want_different_things() {
    let open = with_tools(json!([read_only("a"), read_only("b"), read_only("a")]));
    let gate = status(401).header("www-authenticate", "Bearer resource_metadata=\"/m\"");
    for (archetype, [focus, breadth, gated]) in
        [(Archetype::Docs, [Pass, Skip, Warn]), (Archetype::Api, [Skip, Warn, Pass])]
    {
        let settings = settings(|it| it.archetype = Some(archetype));
        let seen =
            open.clone().at("/mcp", bare_site()).scan_with(settings.clone(), &[Probe::Mcp]).await;
        seen.gives(CheckId::MCP_TOOLS_FOCUS, focus, "").gives(
            CheckId::MCP_TOOLS_BREADTH,
            breadth,
            "",
        );
        let seen = bare_site().with("/mcp", gate.clone()).scan_with(settings, &[Probe::Mcp]).await;
        seen.gives(CheckId::MCP_AUTH_REQUIREMENT, gated, "");
    }
}

#[tokio::test(start_paused = true)]
async fn five_pages_of_tools_are_read() {
    let tools = (0..9).map(|page| json!([read_only(&format!("tool{page}"))])).collect();
    let seen = scan_server(McpServer { tools, ..McpServer::default() }).await;
    seen.gives(CheckId::MCP_TOOLS_BREADTH, Pass, "5 tools");
    assert_eq!(tools_called(&seen), ["tool0"]);
}

#[tokio::test(start_paused = true)]
async fn a_tool_that_may_write_or_needs_arguments_is_never_called() {
    let tool = |pointer, value| changed(&read_only("get_status"), pointer, value);
    let unsafe_tools = [
        tool("/annotations", json!({})),
        tool("/annotations/readOnlyHint", json!("true")),
        tool("/inputSchema/required", json!(["id"])),
        tool("/inputSchema/required", json!("id")),
        tool("/inputSchema/minProperties", json!(1)),
        tool("/inputSchema/anyOf", json!([])),
    ];
    for tool in unsafe_tools {
        let seen = scan_server(with_tools(json!([tool]))).await;
        seen.gives(CheckId::MCP_HONEST_SCHEMAS, Skip, "none was called");
        assert!(tools_called(&seen).is_empty(), "{tool}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_tool_call_can_be_switched_off() {
    let site = McpServer::default().at("/mcp", bare_site());
    let seen = site.scan_with(settings(|it| it.tool_call = false), &[Probe::Mcp]).await;
    seen.gives(CheckId::MCP_HONEST_SCHEMAS, Skip, "switched off");
    assert!(tools_called(&seen).is_empty());
}

#[tokio::test(start_paused = true)]
async fn only_a_complaint_about_arguments_makes_a_schema_dishonest() {
    for (error, verdict) in [("id\n  Field required", Fail), ("The database is down", Skip)] {
        let output = json!({"isError": true, "content": [{"type": "text", "text": error}]});
        let seen = scan_server(McpServer { output, ..McpServer::default() }).await;
        seen.gives(CheckId::MCP_HONEST_SCHEMAS, verdict, "");
        assert!(!format!("{:?}", seen.observations).contains("database"));
    }
}

#[tokio::test(start_paused = true)]
async fn an_unknown_tool_must_fail_in_channel() {
    let cases = [
        (json(&json!({"jsonrpc": "2.0", "result": {"isError": true}})).status(500), Pass),
        (json(&json!({"jsonrpc": "2.0", "result": {}})), Fail),
        (json(&json!({"error": {"code": 1}})), Fail),
        (status(403), Skip),
        (hang(), Skip),
    ];
    for (answer, verdict) in cases {
        let server = McpServer { unknown_tool: Some(answer), ..McpServer::default() };
        scan_server(server).await.gives(CheckId::MCP_ERROR_REPORTING, verdict, "tools/call");
    }
}

#[tokio::test(start_paused = true)]
async fn a_strict_schema_constrains_each_property() {
    for (property, verdict) in [(json!({"const": 0}), Pass), (json!({"title": "Id"}), Warn)] {
        let tool = changed(&read_only("a"), "/inputSchema/properties", json!({"id": property}));
        scan_server(with_tools(json!([tool])))
            .await
            .gives(CheckId::MCP_TOOLS_SCHEMA_STRICT, verdict, "")
            .gives(CheckId::MCP_TOOLS_READONLY_HINT, Pass, "")
            .gives(CheckId::MCP_TOOLS_DESTRUCTIVE_HINT, Warn, "");
    }
}
