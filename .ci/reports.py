"""Validates the SARIF, JUnit and JSON that `ars` prints. `.ci/reports` installs what this needs."""

import copy
import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import jsonschema
from junitparser import JUnitXml

Json = dict[str, Any]
ARS, CRATES = sys.argv[1:]
ATTACKS = [
    "<a b='c'>&d;]]>\0\x1b\uffff{0} [x](javascript:y)",
    "https://a.example/x y|[z]^%?q={}`#f#g",
    "../..\\\u00e9 =1",
    "",
]


class Site(BaseHTTPRequestHandler):
    """One page at every path, which gives checks of most statuses."""

    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<!doctype html><h1>Acme</h1><p>Invoices from one API call.")

    def log_message(self, *_: object) -> None:
        pass


def ars(*arguments: str | Path) -> bytes:
    return subprocess.run([ARS, *arguments], check=True, stdout=subprocess.PIPE).stdout


def scan() -> Json:
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        card: Json = json.loads(ars("scan", url, "--allow-private", "--pages=all", "--json"))
        assert card["pages"]["findings"]
        server.shutdown()
    return card


def scorecards() -> Iterator[tuple[str, Json]]:
    scanned = scan()
    yield "a scan", scanned
    yield "the stored sample", json.loads(Path("ars-core/tests/stored/format-1.json").read_bytes())
    yield "nothing to fix", {**scanned, "results": [], "fixes": [], "pages": None}
    for attack in ATTACKS:
        card = copy.deepcopy(scanned) | {"target": attack, "scoreVersion": attack}
        for result in card["results"]:
            result.update(message=attack, evidence={"url": attack, "detail": attack})
        for fix in card["fixes"]:
            fix["advice"] = attack
        for finding in card["pages"]["findings"]:
            finding.update(url=attack, message=attack, subject=attack, file=attack, line=0)
        yield f"every text is {attack!a}", card


def sarif_schema() -> Json:
    crates = json.loads(Path(CRATES).read_bytes())["packages"]
    manifest = next(crate["manifest_path"] for crate in crates if crate["name"] == "serde-sarif")
    schema: Json = json.loads((Path(manifest).parent / "src/schema.json").read_bytes())
    return schema


def validate(document: Json, schema: Json) -> None:
    jsonschema.validate(document, schema, format_checker=jsonschema.FormatChecker())


def check(card: Json, path: Path, sarif: Json) -> None:
    findings = (card.get("pages") or {}).get("findings", [])
    timed_out = {row["checkId"] for row in card["results"] if row.get("timedOut")}
    checks = [fix["checkId"] for fix in card["fixes"] if fix["checkId"] not in timed_out]

    validate(card, json.loads(ars("schema")))

    log = json.loads(ars("report", path, "--format", "sarif"))
    validate(log, sarif)
    reported = [result["ruleId"] for result in log["runs"][0]["results"]]
    assert sorted(reported) == sorted(checks + [finding["id"] for finding in findings])

    junit = JUnitXml.fromstring(ars("report", path, "--format", "junit"))
    cases = [case for suite in junit for case in suite]
    assert junit.tests == len({case.name for case in cases}) == len(card["results"]) + len(findings)
    failed = [case.name.split()[0] for case in cases if not (case.is_passed or case.is_skipped)]
    defects = [finding["id"] for finding in findings if finding["severity"] != "note"]
    assert sorted(failed) == sorted(checks + defects) and junit.failures == len(failed)
    assert junit.skipped == sum(case.is_skipped for case in cases)
    # GitLab shows an element's content, and none of its attributes.
    assert all(ending.text for case in cases for ending in case.result)


def main() -> None:
    assert "uri-reference" in jsonschema.FormatChecker().checkers, "URIs would go unchecked"
    sarif = sarif_schema()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "card.json")
        for name, card in scorecards():
            path.write_text(json.dumps(card))
            check(card, path, sarif)
            print(f"ok: SARIF, JUnit and JSON of {name}")


if __name__ == "__main__":
    main()
