"""What the trials and the benchmarks of batches share: sites, a proxy that serves them, and NATS."""

import contextlib
import json
import socket
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

# By path, the media type and the body, in which {host} stands for the host.
Site = dict[str, tuple[str, bytes]]
Trial = Callable[[str, Path], None]

PROSE = "Send a request with your key and read the answer as JSON. "
BARE: Site = {"/": ("text/html", b"<!doctype html><title>Widgets</title><h1>Widgets</h1>")}


def documentation(operations: int = 20, sentences: int = 1) -> Site:
    """A small documentation site, whose OpenAPI document has operations of this many sentences."""

    def steps(template: str) -> str:
        return "".join(template.replace("#N", str(number)) for number in range(1, 9))

    def operation(number: int) -> dict[str, Any]:
        return {
            "operationId": f"listWidgets{number}",
            "description": PROSE * sentences,
            "parameters": [{"name": "cursor", "in": "query", "schema": {"type": "string"}}],
            "responses": {"200": {"description": "A page"}, "429": {"description": "Wait"}},
        }

    sections = steps(f"<h2>Step #N</h2><p>{PROSE * 40}<a href=/docs/#N.md>Read on</a></p>")
    page = f"<!doctype html><html lang=en><title>Widgets</title><main><h1>Widgets</h1>{sections}</main>"
    links = steps("- [Step #N](https://{host}/docs/#N.md): a step\n")
    urls = steps("<url><loc>https://{host}/docs/#N.md</loc></url>")
    paths = {f"/widgets/{number}": {"get": operation(number)} for number in range(operations)}
    spec = {"openapi": "3.1.0", "info": {"title": "Widgets", "version": "1"}, "paths": paths}
    files = {
        "/": ("text/html", page),
        "/docs": ("text/html", page),
        "/robots.txt": ("text/plain", "User-agent: *\nAllow: /\nSitemap: https://{host}/sitemap.xml\n"),
        "/llms.txt": ("text/plain", f"# Widgets\n\n> {PROSE * 2}\n\n## Docs\n\n{links}"),
        "/llms-full.txt": ("text/plain", steps(f"# Step #N\n\n{PROSE * 40}\n\n")),
        "/sitemap.xml": ("application/xml", f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'),
        "/openapi.json": ("application/json", json.dumps(spec)),
        **{f"/docs/{number}.md": ("text/markdown", f"# A step\n\n{PROSE * 40}\n") for number in range(1, 9)},
    }
    return {path: (kind, body.encode()) for path, (kind, body) in files.items()}


def hosts(kind: str, count: int) -> list[str]:
    return [f"{kind}-{number}.example" for number in range(count)]


def write_list(folder: Path, sites: list[str]) -> Path:
    (folder / "list.txt").write_text("\n".join(sites))
    return folder / "list.txt"


def lines(path: Path) -> Iterator[dict[str, Any]]:
    with path.open() as file:
        yield from map(json.loads, file)


def count_lines(path: Path) -> int:
    return path.read_bytes().count(b"\n") if path.exists() else 0


def wait_until(holds: Callable[[], object], what: str, seconds: float = 180) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def certify(folder: Path, names: list[str]) -> None:
    """Writes ca.pem, and cert.pem and key.pem for 127.0.0.1 and these hosts."""
    new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    alternatives = ",".join(["IP:127.0.0.1", *(f"DNS:{name}" for name in names)])
    for command in [
        f"{new} -subj /CN=authority -keyout ca.key -out ca.pem",
        f"{new} -subj /CN=sites -keyout key.pem -out cert.pem -CA ca.pem -CAkey ca.key"
        f" -addext basicConstraints=CA:FALSE -addext subjectAltName={alternatives}",
    ]:
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)


class Web:
    """A proxy on loopback that is each of `names` itself, over TLS. No other host exists."""

    def __init__(self, folder: Path, names: list[str], site: Site, on_request: Callable[[str], object] = id) -> None:
        if not (folder / "ca.pem").exists():
            certify(folder, names)
        self.names, self.site, self.on_request = set(names), site, on_request
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(folder / "cert.pem", folder / "key.pem")
        self.port = 0
        self.start()
        self.flags = ["--proxy", f"http://127.0.0.1:{self.port}", "--cacert", str(folder / "ca.pem")]

    def start(self) -> None:
        listener = socket.create_server(("127.0.0.1", self.port), backlog=4096)
        self.port, self.sockets = listener.getsockname()[1], {listener}
        threading.Thread(target=self.accept, args=[listener], daemon=True).start()

    def stop(self) -> None:
        """Cuts every connection, and refuses new ones."""
        for open_socket in list(self.sockets):
            with contextlib.suppress(OSError):
                socket.socket.shutdown(open_socket, socket.SHUT_RDWR)

    def accept(self, listener: socket.socket) -> None:
        with listener, contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self.serve, args=[listener.accept()[0]], daemon=True).start()

    def serve(self, plain: socket.socket) -> None:
        with plain, contextlib.suppress(OSError):
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            host = plain.recv(4096).decode().removeprefix("CONNECT ").partition(":")[0]
            if host not in self.names:
                return plain.sendall(b"HTTP/1.1 502 Bad Gateway\r\n\r\n")
            plain.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            with self.tls.wrap_socket(plain, server_side=True) as secure, secure.makefile("rb") as reader:
                self.sockets.add(secure)
                while request := reader.readline().split():
                    while (header := reader.readline().lower()).strip():
                        request += header.split()[1:] if header.startswith(b"content-length:") else []
                    reader.read(int(request[3]) if request[3:] else 0)
                    self.on_request(host)
                    self.answer(secure, request[0], host, request[1].decode())

    def answer(self, to: ssl.SSLSocket, method: bytes, host: str, path: str) -> None:
        kind, body = self.site.get(path, ("text/plain", b""))
        body = body.replace(b"{host}", host.encode()) if len(body) < 2_000 else body
        head = f"HTTP/1.1 {200 if body else 404} \r\ncontent-type: {kind}\r\ncontent-length: {len(body)}\r\n\r\n"
        to.sendall(head.encode())
        to.sendall(b"" if method == b"HEAD" else body)


class Processes(contextlib.ExitStack):
    """Kills what it started when its block ends."""

    def start(self, command: list[Any], **options: Any) -> subprocess.Popen[str]:
        process = self.enter_context(subprocess.Popen(list(map(str, command)), text=True, **options))
        self.callback(process.kill)
        return process


class Nats:
    """A NATS server on loopback."""

    def __init__(self, processes: Processes, folder: Path, flags: str = "-js") -> None:
        self.processes, self.folder, self.flags, self.port = processes, folder, flags, free_port()
        self.url = f"nats://127.0.0.1:{self.port}"
        self.start()

    def start(self) -> None:
        command = f"nats-server -a 127.0.0.1 -p {self.port} -sd . {self.flags}".split()
        self.process = self.processes.start(command, cwd=self.folder, stderr=subprocess.PIPE)
        assert any("Server is ready" in line for line in self.process.stderr or []), "nats-server did not start"

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


def run_trials(usage: str | None, trials: list[Trial], at_once: int) -> None:
    """Gives each trial the path of ars and a folder of its own."""
    if len(sys.argv) != 2:
        sys.exit(usage)

    def run(trial: Trial) -> None:
        started = time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            trial(str(Path(sys.argv[1]).resolve()), Path(folder))
        print(f"ok in {time.monotonic() - started:3.0f} s: {trial.__name__.replace('_', ' ')}", flush=True)

    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(run, trials))
