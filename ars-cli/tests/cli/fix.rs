//! `ars fix`

use crate::common::Sandbox;

const FIX: &str = "fix dist --public-url https://acme.example";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let text = "<p>Acme sends requests and keeps their answers for you.</p>".repeat(20);
    sandbox
        .write("dist/index.html", format!("<!doctype html><title>Acme</title><h1>Acme</h1>{text}"));
    sandbox
}

#[test]
fn nothing_changes_without_write_and_nothing_at_a_second_write() {
    let sandbox = project();
    let page = sandbox.read("dist/index.html");
    let shown = sandbox.ars(&format!("{FIX} --host nginx"));
    for part in
        ["Would change 6 files for 1 page\n", "\nScore ", "Page findings gone", "Add --write"]
    {
        assert!(shown.stdout.contains(part), "{part}: {shown:?}");
    }
    assert_eq!(sandbox.read("dist/index.html"), page);
    assert!(!sandbox.path("dist/llms.txt").exists() && !sandbox.path("ars.nginx.conf").exists());

    let write = format!("{FIX} --host nginx --ai-crawlers allow --write");
    assert!(sandbox.ars(&write).stdout.starts_with("Changed 7 files"));
    assert!(sandbox.path("dist/robots.txt").exists() && sandbox.path("ars.nginx.conf").exists());
    assert!(sandbox.ars(&write).stdout.starts_with("Nothing to change"));
}

#[test]
fn json_has_the_plan_and_its_effect() {
    let json = project().ars(&format!("{FIX} --json")).json();
    let twin = serde_json::json!({"path": "dist/index.md", "action": "create", "kind": "twin"});
    assert_eq!((&json["written"], &json["changes"][0]), (&false.into(), &twin));
    assert_eq!(json["left"][0]["id"], "no-description");
    assert!(json["effect"]["checks"]["scoreChange"].as_i64() > Some(0));
    assert!(json["effect"]["gone"][0]["id"].is_string());
}

#[test]
fn wrong_usage_exits_2_and_writes_nothing() {
    let sandbox = project();
    let cases = [
        ("fix dist".to_owned(), "--public-url"),
        (FIX.replace("dist", "none"), "cannot read none"),
        (FIX.replace("dist", "."), "has no index.html"),
        (format!("{FIX} --host apache"), "nginx, caddy"),
        (format!("{FIX} --host nginx --config-dir dist"), "would be served"),
    ];
    for (arguments, part) in cases {
        let run = sandbox.ars(&format!("{arguments} --write"));
        assert!(run.code == 2 && run.stderr.contains(part), "{run:?}");
    }
    assert!(!sandbox.path("dist/llms.txt").exists());
}

#[cfg(unix)]
#[test]
fn a_file_name_does_not_act_on_the_terminal() {
    let sandbox = project();
    sandbox
        .write("dist/evil\x1b[2J.html", "<title>a</title>Text")
        .write("dist/\x1b[2J.html", "<title>a</title>");
    for flag in ["--color always", "--json"] {
        let output = sandbox.ars(&format!("{FIX} {flag}")).stdout;
        assert!(output.contains("evil") && !output.contains("\x1b[2J"), "{output}");
    }
}
