#!/usr/bin/env python3
"""Plants twelve defects in a built site, one to a copy, and sees which ars and afdocs find.

Usage: benches/planted_defects.py PATH-TO-ARS PATH-TO-AFDOCS BUILT-SITE...

Each site needs an llms.txt that links to at least 30 Markdown twins. nginx serves the copies on
loopback, and every absolute link in them is turned to loopback too.
"""

import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FIRST_PORT = 18_400
ELSEWHERE = f"http://127.0.0.1:{FIRST_PORT - 1}"
LINK = re.compile(r"^- \[.*?\]\((\S+?)\).*\n", re.M)
SENTENCE = "Step {0} sends invoice {0} to its buyer, and waits for the answer to come back. "
RANK = {"pass": 0, "skip": 0, "warn": 1, "fail": 2, "error": 2}


class Copy:
    """A copy of the site that names its own loopback address, and one page of it to spoil."""

    def __init__(self, built: Path, root: Path, port: int) -> None:
        self.root, self.port, self.origin, self.nginx = root, port, f"http://127.0.0.1:{port}", ""
        shutil.copytree(built, root)
        public = "/".join(LINK.findall((root / "llms.txt").read_text())[0].split("/")[:3])
        for file in (it for kind in ("html", "md", "txt", "xml") for it in root.rglob(f"*.{kind}")):
            text = file.read_text().replace(public, self.origin)
            if file.suffix != ".xml":
                text = re.sub(r"https?://(?!127\.0\.0\.1)", f"{ELSEWHERE}/", text)
            file.write_text(text)
        self.index = root / "llms.txt"
        self.links: list[str] = LINK.findall(self.index.read_text())
        twin = self.links[10].removeprefix(self.origin)
        self.twin, self.page = root / twin[1:], (root / twin[1:]).with_suffix(".html")
        self.path = twin.removesuffix(".md").removesuffix("index")
        self.path += "" if self.path.endswith("/") else ".html"

    def edit(self, file: Path, change: Callable[[str], str]) -> None:
        file.write_text(change(file.read_text()))

    def add(self, html: str, markdown: str) -> None:
        self.edit(self.page, lambda text: text.replace("</h1>", f"</h1>{html}", 1))
        self.edit(self.twin, lambda text: f"{text}\n{markdown}")


def prose(chars: int, first: int = 0) -> str:
    return "".join(SENTENCE.format(first + n) for n in range(chars // len(SENTENCE)))


def bare(site: Copy, body: str) -> None:
    site.page.write_text(f"<!doctype html><html><head><title>Acme</title></head><body>{body}</body></html>")


def huge_tabs(site: Copy) -> None:
    texts = [prose(30_000, 1_000 * n) for n in range(4)]
    tabs = "".join(f'<button role="tab">Tab {n}</button>' for n in range(4))
    panels = "".join(f'<div role="tabpanel"><p>{text}</p></div>' for text in texts)
    site.add(f'<div><div role="tablist">{tabs}</div>{panels}</div>', "\n\n".join(texts))


def login_wall(site: Copy) -> None:
    form = '<h1>Sign in</h1><form method="post"><input name="user"><input type="password"></form>'
    (site.root / "login.html").write_text(f"<!doctype html><title>Sign in</title>{form}")
    site.nginx = f"location = {site.path} {{ return 302 /login.html; }}"


def refuse_agents(site: Copy) -> None:
    site.nginx = f'location = {site.path} {{ if ($http_user_agent ~ "Claude|ChatGPT") {{ return 403; }} }}'


def half_an_index(site: Copy) -> None:
    gone = set(site.links[1::2])
    site.edit(site.index, lambda text: LINK.sub(lambda it: "" if it[1] in gone else it[0], text))


def dead_link(site: Copy) -> None:
    before = f"]({site.links[29]})"
    site.edit(site.index, lambda text: text.replace(before, f"]({site.origin}/gone.md)\n- [Kept{before}"))


@dataclass
class Defect:
    name: str
    finding: str
    plant: Callable[[Copy], object]
    # Where it is to be reported, if not at the spoiled page.
    path: str | None = None
    is_in_files: bool = True


DEFECTS = [
    Defect("needs scripts", "page-needs-scripts", lambda it: bare(it, '<div id="root"></div><script src="/app.js"></script>')),
    Defect("450 KB page", "page-too-long", lambda it: it.add(f"<p>{prose(450_000)}</p>", prose(450_000))),
    Defect("broken twin", "markdown-twin-broken", lambda it: shutil.copy(it.root / "404.html", it.twin)),
    Defect("stale twin", "markdown-drift", lambda it: it.edit(it.twin, lambda text: text[: text.index("\n\n", len(text) // 4)])),
    Defect("half an llms.txt", "index-incomplete", half_an_index, "/llms.txt"),
    Defect("login wall", "page-behind-login", login_wall, is_in_files=False),
    Defect("dead 30th link", "link-broken", dead_link, "/llms.txt"),
    Defect("script redirect", "redirect-by-script", lambda it: bare(it, '<script>window.location.href = "/"</script>')),
    Defect("huge tabs", "tabs-too-long", huge_tabs),
    Defect("open fence", "fence-unclosed", lambda it: it.add("", "```sh\nacme send\n")),
    Defect("403 for agents", "agent-refused", refuse_agents, is_in_files=False),
    Defect("robots.txt blocks", "page-disallowed", lambda it: (it.root / "robots.txt").write_text("User-agent: Claude-User\nDisallow: /\n"), "/"),
]


def timed(command: list[str]) -> tuple[Any, float]:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, check=False)
    return json.loads(done.stdout), time.perf_counter() - start


def by_ars(ars: str, *target: str) -> tuple[set[tuple[str, str]], float]:
    card, seconds = timed([ars, "scan", *target, "--pages", "all", "--json", "--no-outside-services"])
    return {(it["id"], it["url"]) for it in card["pages"]["findings"]}, seconds


def by_afdocs(afdocs: str, site: Copy) -> tuple[dict[str, int], float]:
    every_page = ["--request-delay", "0", "--max-links", "1000", "--sampling", "deterministic"]
    pattern = ["--url-path-pattern", "clean" if site.path.endswith("/") else "html"]
    report, seconds = timed([afdocs, "check", site.origin, "--format", "json", *every_page, *pattern])
    return {it["id"]: RANK[it["status"]] for it in report["results"]}, seconds


def serve(folder: Path, sites: list[Copy]) -> subprocess.Popen[bytes]:
    servers = [f"listen 127.0.0.1:{it.port}; root {it.root}; {it.nginx}" for it in sites]
    servers.append(f"listen 127.0.0.1:{FIRST_PORT - 1}; return 200;")
    (folder / "nginx.conf").write_text(
        f"daemon off; pid {folder}/pid; events {{}} http {{ access_log off; log_not_found off; charset utf-8;"
        "types { text/html html; text/markdown md; text/plain txt; text/xml xml; }"
        + "".join(f"server {{ {server} }}" for server in servers)
        + "}"
    )
    nginx = subprocess.Popen(["nginx", "-e", "stderr", "-c", str(folder / "nginx.conf")])
    time.sleep(0.5)
    return nginx


def compare(ars: str, afdocs: str, built: Path, folder: Path) -> None:
    clean, *spoiled = (Copy(built, folder / str(n), FIRST_PORT + n) for n in range(len(DEFECTS) + 1))
    for defect, site in zip(DEFECTS, spoiled):
        defect.plant(site)
    with serve(folder, [clean, *spoiled]) as nginx:
        try:
            calm, tally, times = by_afdocs(afdocs, clean)[0], [0, 0, 0], []
            for defect, site in zip(DEFECTS, spoiled):
                wanted = (defect.finding, site.origin + (defect.path or site.path))
                served = by_ars(ars, site.origin, "--allow-private", "--opt-in", "agent-user-agents")[0]
                in_files = by_ars(ars, str(site.root), "--public-url", site.origin)[0]
                ranks, theirs = by_afdocs(afdocs, site)
                worse = [check for check, rank in ranks.items() if rank > calm[check]]
                found = [wanted in served, wanted in in_files, bool(worse)]
                tally = [sum(pair) for pair in zip(tally, found)]
                times.append((by_ars(ars, site.origin, "--allow-private")[1], theirs))
                print(f"  {defect.name:18} by URL: {found[0]}, as a folder: {found[1]}, afdocs: {worse}")
        finally:
            nginx.terminate()
    ours, theirs = map(statistics.median, zip(*times))
    possible = sum(it.is_in_files for it in DEFECTS)
    print(f"{built.name}: ars {tally[0]} of 12 by URL and {tally[1]} of {possible} as a folder, in {ours:.2f} s")
    print(f"{built.name}: afdocs {tally[2]} of 12, in {theirs:.2f} s ({theirs / ours:.0f} times as long)")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    for site in sys.argv[3:]:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch).chmod(0o755)
            compare(sys.argv[1], sys.argv[2], Path(site), Path(scratch))
