#!/usr/bin/env python3
"""Times `ars scan --pages all` on large folders, and on sites that never end.

Usage: benches/many_pages.py PATH-TO-ARS [folders|endless]
"""

import gzip
import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PAGE_BYTES = 50_000
MOST_SECONDS = 300
# From a request's path and the site's origin to a body, or None for 404.
Site = Callable[[str, str], bytes | None]


def scan(ars: str, title: str, *target: str) -> None:
    with tempfile.NamedTemporaryFile("r") as usage:
        timed = ["/usr/bin/time", "--quiet", "--output", usage.name, "--format", "%e %U %S %M"]
        command = [*timed, ars, "scan", *target, "--pages", "all", "--json", "--no-outside-services"]
        done = subprocess.run(command, stdout=subprocess.PIPE, timeout=MOST_SECONDS, check=True)
        wall, user, system, peak_kb = map(float, usage.read().split())
    pages = json.loads(done.stdout)["pages"]
    figures = f"{wall:.1f} s, {user + system:.1f} s of CPU, {peak_kb / 1000:.0f} MB"
    print(f"{title}: {pages['read']} pages read, {figures}", *pages.get("leftOut", []), sep="\n  ", flush=True)


def path_of(number: int) -> str:
    return f"/part-{number % 50}/page-{number}/" if number else "/"


def page(number: int, pages: int) -> str:
    """Half menu and half content, with about as many tags to a byte as MkDocs Material has."""
    item = '<li class="nav__item"><a class="nav__link" href="{}"><span class="label">Page {}</span></a></li>'
    menu = "".join(item.format(path_of(n), n) for n in range(min(pages, 220)))
    text = f'<html lang="en"><title>Page {number}</title><nav><ul>{menu}</ul></nav><main><h1>Page {number}</h1>'
    for step in range(sys.maxsize):
        if len(text) > PAGE_BYTES:
            break
        link = path_of((number * 7 + step % 10 + 1) % pages)
        text += f'<h2>Step {step}</h2><p>Step {step} of page {number} sends an <a href="{link}">invoice</a> to its '
        text += "buyer, and waits until the answer has come back. It tries again if none comes in time.</p>"
        text += f'<pre><code><span class="n">acme</span> <span class="k">send</span> --step {step}</code></pre>'
    return f"<!doctype html>{text}</main></html>"


def folders(ars: str) -> None:
    for pages in (1_000, 3_000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            for number in range(pages):
                file = Path(f"{folder}{path_of(number)}index.html")
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(page(number, pages))
            scan(ars, f"a folder of {pages} pages", folder, "--public-url", "https://docs.acme.example")


def linking(*paths: str) -> bytes:
    links = "".join(f'<a href="{path}">On</a>' for path in paths)
    return f"<!doctype html><main><h1>Room {paths}</h1><p>{'A room like the last. ' * 20}{links}</main>".encode()


def maze(path: str, _: str) -> bytes | None:
    room = path.strip("/") or "1"
    return linking(*(f"/{int(room) * 8 + door}" for door in range(8))) if room.isdigit() else None


def million(path: str, origin: str) -> bytes | None:
    if path == "/sitemap.xml":
        return f"<urlset>{''.join(f'<url><loc>{origin}/{n}</loc></url>' for n in range(1_000_000))}</urlset>".encode()
    return linking() if path == "/" or path[1:].isdigit() else None


def cycle(path: str, origin: str) -> bytes | None:
    step = int("".join(filter(str.isdigit, path)) or 0)
    if path.endswith("llms.txt"):
        return f"# Index\n\n- [Back](/llms.txt)\n- [On](/{step + 1}/llms.txt)\n".encode()
    if path.endswith("sitemap.xml"):
        named = (f"<sitemap><loc>{origin}{it}/sitemap.xml</loc></sitemap>" for it in ("", f"/{step + 1}"))
        return f"<sitemapindex>{''.join(named)}</sitemapindex>".encode()
    return linking() if path == "/" else None


def bombs() -> Site:
    filling = gzip.compress(b" " * 10_000_000) * 200

    def site(path: str, _: str) -> bytes | None:
        if path == "/":
            return linking(*(f"/{n}" for n in range(40)))
        opening = b"<urlset>" if path == "/sitemap.xml" else b"<!doctype html>" if path[1:].isdigit() else None
        return opening and gzip.compress(opening) + filling

    return site


def serve(site: Site) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def do_GET(self) -> None:
            body = site(self.path, f"http://{self.headers['host']}")
            self.send_response_only(200 if body else 404)
            if body and body.startswith(b"\x1f\x8b"):
                self.send_header("content-encoding", "gzip")
            self.send_header("content-length", str(len(body or b"")))
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *_: None  # The scan hangs up on what is over a limit.
    server.socket.listen(128)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def endless(ars: str) -> None:
    sites = {"a maze": maze, "a million URLs": million, "cycles of indexes": cycle, "41 gzip bombs of 2 GB": bombs()}
    for title, site in sites.items():
        server = serve(site)
        scan(ars, title, f"http://127.0.0.1:{server.server_port}", "--allow-private")
        server.shutdown()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for part in (folders, endless):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            part(sys.argv[1])
