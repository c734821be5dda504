use ars_probes::Status::{Na, Pass, Warn};
use ars_probes::{CheckId, Probe};
use serde_json::json;

use crate::web::{json, status, text};
use crate::{bare_site, scan};

#[tokio::test(start_paused = true)]
async fn a_site_with_no_auth_surface_loses_nothing() {
    let findings = scan(&bare_site(), Probe::Auth).await.observations.findings;
    assert_eq!(findings.iter().filter(|finding| finding.status == Na).count(), 15);
}

#[tokio::test(start_paused = true)]
async fn auth_md_needs_six_stages() {
    let five = "Discover, then REGISTER with curl. Claim it, exchange it, and read any errors.";
    for (guide, structure, revocation) in
        [(five.to_owned(), Warn, Warn), (format!("{five} Revoke it."), Pass, Pass)]
    {
        scan(&bare_site().with("/docs/auth.md", text(&guide)), Probe::Auth)
            .await
            .gives(CheckId::AUTH_MD_STRUCTURE, structure, "GET /docs/auth.md")
            .gives(CheckId::AUTH_MD_STAGE_REGISTER, Pass, "")
            .gives(CheckId::AUTH_MD_STAGE_REVOCATION, revocation, "")
            .gives(CheckId::AUTH_BEARER_TOKEN_SUPPORT, Warn, "");
    }
}

#[tokio::test(start_paused = true)]
async fn oauth_metadata_needs_its_required_fields() {
    let resource = json!({"resource": "r", "bearer_methods_supported": ["header"]});
    for (server, valid) in [
        (
            json!({"issuer": "https://acme.example", "token_endpoint": "t", "scopes_supported": ["read"]}),
            Pass,
        ),
        (json!({"issuer": "https://acme.example", "scopes_supported": ["read"]}), Na),
    ] {
        let site = bare_site()
            .with("/.well-known/oauth-protected-resource", json(&resource))
            .with("/.well-known/oauth-authorization-server", json(&server));
        scan(&site, Probe::Auth)
            .await
            .gives(CheckId::OAUTH_RFC9728_PRM, Pass, "")
            .gives(CheckId::OAUTH_RFC8414_METADATA, valid, "")
            .gives(CheckId::AUTH_MD_WALKTHROUGH_SIMULATION, valid, "")
            .gives(CheckId::AUTH_BEARER_TOKEN_SUPPORT, Pass, "")
            .gives(CheckId::AUTH_SCOPED_PERMISSIONS, Pass, "");
    }
}

#[tokio::test(start_paused = true)]
async fn a_gate_s_metadata_is_followed_to_any_public_host() {
    for (host, verdict) in [("id.acme.example", Pass), ("other.example", Pass), ("id.internal", Na)]
    {
        let url = format!("https://{host}/metadata");
        let challenge = format!("Basic realm=\"a, b\", bearer Resource_Metadata = \"{url}\"");
        let site = bare_site()
            .with("/mcp", status(401).header("www-authenticate", &challenge))
            .with(&url, json(&json!({"resource": "https://acme.example/mcp"})));
        let seen = scan(&site, Probe::Auth).await;
        seen.gives(CheckId::AGENT_AUTH_WWW_AUTHENTICATE, Pass, "")
            .gives(CheckId::AUTH_BEARER_TOKEN_SUPPORT, Pass, "")
            .gives(CheckId::OAUTH_RFC9728_PRM, verdict, "");
        assert!(seen.asked("internal").is_empty());
    }
}
