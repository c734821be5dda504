#!/usr/bin/env python3
"""Measures batches, queues and boards on loopback, and prints the tables of docs/performance.md."""

import argparse
import gzip
import hashlib
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / ".ci"))
from rig import BARE, Nats, Processes, documentation, hosts, lines, wait_until, write_list  # noqa: E402

QUIET: dict[str, Any] = {"stdout": subprocess.DEVNULL}


@dataclass
class Usage:
    seconds: float
    cpu: float
    megabytes: float


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---|" + "--:|" * (len(cells) - 1))


def measure(command: list[Any]) -> Usage:
    """Through GNU time, since a child of this script would start with the script's peak memory."""
    with tempfile.NamedTemporaryFile("r") as report:
        subprocess.run(["time", "-f", "%e %U %S %M", "-o", report.name, *map(str, command)], check=True, **QUIET)
        seconds, user, system, kibibytes = map(float, report.read().split())
    return Usage(seconds, user + system, kibibytes * 1024 / 1e6)


def cpu_at_death(process: subprocess.Popen[str]) -> float:
    process.kill()
    usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime


def cpu_at_exit(process: subprocess.Popen[str]) -> float:
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, process.args
    return usage.ru_utime + usage.ru_stime


def digests(out: Path) -> Counter[bytes]:
    """Of each line's site and scorecard."""
    return Counter(hashlib.sha256(json.dumps([it["input"], it["scorecard"]]).encode()).digest() for it in lines(out))


class Bench:
    def __init__(self, programs: Path, earlier: Path | None, rounds: int, folder: Path, processes: Processes) -> None:
        self.programs, self.ars, self.folder, self.processes = programs, programs / "ars", folder, processes
        self.releases = {"ars": self.ars} | ({"ars 0.1.0": earlier} if earlier else {})
        self.out, self.rounds = folder / "out.jsonl", rounds
        kinds = {"docs": documentation(), "bare": BARE, "large": documentation(operations=39_000)}
        kinds["bomb"] = {"*": ("text/html", gzip.compress(b"<p>" + b"a" * 200_000_000))}
        kinds["endless"] = {"*": ("application/json", b"[" + b"0," * 10_000_000)}
        sites: dict[str, dict[str, Any]] = {kind: {} for kind in kinds}
        for kind, site in kinds.items():
            for number, (path, (media_type, body)) in enumerate(site.items()):
                (folder / f"{kind}{number}").write_bytes(body)
                headers = {"content-type": media_type} | ({"content-encoding": "gzip"} if kind == "bomb" else {})
                sites[kind][path] = {"file": f"{kind}{number}", "headers": headers}
        (folder / "sites.json").write_text(json.dumps(sites))

    def serve(self, protocol: str, delay_ms: int = 0) -> None:
        server = self.processes.start([self.programs / "census-web", self.folder, protocol, delay_ms], stdout=subprocess.PIPE)
        self.proxy = f"http://127.0.0.1:{int(next(server.stdout or iter([])))}"
        self.way = ["--proxy", self.proxy, "--cacert", self.folder / "ca.pem"]

    def counts(self) -> list[int]:
        """The connections, the tries at hosts that do not exist, and the requests since the last call."""
        return json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(self.proxy))

    def batch(self, ars: Path, sites: list[str], *flags: Any) -> list[Any]:
        self.out.unlink(missing_ok=True)
        return [ars, "batch", write_list(self.folder, sites), "--out", self.out, "--no-outside-services", *flags]

    def transports(self) -> None:
        heading("Site, transport", "Client", "CPU a site", "Sites a second", "Requests", "Connections", "Tries at absent hosts", "Memory")
        for kind, protocol, delay_ms in [("docs", "h2", 0), ("docs", "http/1.1", 0), ("docs", "h2", 50), ("bare", "http/1.1", 0)]:
            self.serve(protocol, delay_ms)
            sites, har = hosts(kind, 1_000), self.folder / "scan.har"
            measure([self.ars, "scan", sites[0], "--no-outside-services", "--record", har, *self.way])
            floor = [self.programs / "census-floor", har, write_list(self.folder, sites), self.proxy, self.folder / "ca.pem"]
            runs: dict[str, list[list[float]]] = {name: [] for name in ["floor", *self.releases]}
            for name in list(runs) * self.rounds:
                self.counts()
                usage = measure(floor if name == "floor" else self.batch(self.releases[name], sites, "--concurrency", 64, *self.way))
                each = [count / len(sites) for count in [usage.cpu * 1000, *self.counts()]]
                runs[name].append([*each, len(sites) / usage.seconds, usage.megabytes])
                assert name == "floor" or sum("scorecard" in line for line in lines(self.out)) == len(sites)
            for name, figures in runs.items():
                cpu, connections, absent, requests, rate, megabytes = map(statistics.median, zip(*figures))
                case = f"{kind}, {protocol}" + f", {delay_ms} ms away" * bool(delay_ms)
                row(case, name, f"{cpu:.1f} ms", *(f"{it:.0f}" for it in [rate, requests, connections, absent]), f"{megabytes:.0f} MB")

    def memory(self) -> None:
        heading("Batch", "Release", "Seconds", "Memory", "Scores")
        self.serve("h2")
        cases = {f"64 sites, {kind}": (hosts(kind, 64), ["--concurrency", 64]) for kind in ["bomb", "endless", "large"]}
        cases["a list of a million, 100 of them scanned"] = (hosts("bare", 1_000_000), ["--shard", "1/10000"])
        for case, (sites, flags) in cases.items():
            for name, ars in self.releases.items():
                usage = measure(self.batch(ars, sites, *flags, *self.way))
                scores = Counter(line.get("scorecard", {}).get("score") for line in lines(self.out))
                row(case, name, f"{usage.seconds:.0f}", f"{usage.megabytes:.0f} MB", dict(scores))

    def queue(self) -> None:
        heading("10,000 sites", "Seconds", "CPU a site", "Scans", "Batch", "Server")
        self.serve("h2")
        sites = hosts("docs", 10_000)
        due = self.without_queue(sites, 1)
        whole = self.out.stat().st_size
        assert len(due) == len(sites)
        assert self.through_queue(sites, 1) == due, "one worker's scorecards differ"
        assert self.without_queue(sites, 3) == due, "the shards' scorecards differ"
        assert self.through_queue(sites, 3) == due, "three workers' scorecards differ"
        assert self.through_queue(sites, 3, kills_within=whole) == due, "the kills changed a scorecard"
        print("\nEach site has one line, with the same scorecard in all.")

    def without_queue(self, sites: list[str], shards: int) -> Counter[bytes]:
        outs = [self.out, *(self.folder / f"shard{number}.jsonl" for number in range(1, shards))]
        batch = self.batch(self.ars, sites, "--no-latency-check", *self.way)
        commands = [[out if it == self.out else it for it in batch] + ["--shard", f"{part}/{shards}"] for part, out in enumerate(outs, 1)]
        started = time.monotonic()
        cpu = sum(map(cpu_at_exit, [self.processes.start(command, **QUIET) for command in commands]))
        row(f"Processes with no queue: {shards}", f"{time.monotonic() - started:.0f}", *[f"{cpu * 1000 / len(sites):.2f} ms"] * 2, "", "")
        return sum(map(digests, outs), Counter())

    def through_queue(self, sites: list[str], worker_count: int, kills_within: int = 0) -> Counter[bytes]:
        """Kills a worker, the batch and the server before the file has `kills_within` bytes."""

        def wait_for(share: float) -> None:
            wait_until(lambda: self.out.exists() and self.out.stat().st_size > share * kills_within, "progress", 900)

        nats, started = Nats(self.processes, self.folder), time.monotonic()
        workers = [self.processes.start([self.ars, "worker", "--queue", nats.url, *self.way]) for _ in range(worker_count)]
        batch = self.batch(self.ars, sites, "--no-latency-check", "--queue", nats.url)
        coordinator = self.processes.start(batch, **QUIET)
        of_workers = of_batch = of_server = 0.0
        if kills_within:
            wait_for(0.2)
            of_workers += cpu_at_death(workers.pop())
            wait_for(0.4)
            of_batch += cpu_at_death(coordinator)
            coordinator = self.processes.start(batch, **QUIET)
            wait_for(0.6)
            of_server += cpu_at_death(nats.process)
            time.sleep(2)
            nats.start()
        of_batch += cpu_at_exit(coordinator)
        parts = [of_workers + sum(map(cpu_at_death, workers)), of_batch, of_server + cpu_at_death(nats.process)]
        name = f"Workers: {worker_count}" + ", with three kills" * bool(kills_within)
        row(name, f"{time.monotonic() - started:.0f}", *(f"{cpu * 1000 / len(sites):.2f} ms" for cpu in [sum(parts), *parts]))
        return digests(self.out)

    def board(self) -> None:
        heading("Board", "Seconds", "CPU", "Memory", "Largest page", "All files")
        self.serve("h2")
        measure(self.batch(self.ars, ["docs-0.example", "bare-0.example"], *self.way))
        samples, scans, site = self.out.read_text().splitlines(keepends=True), self.folder / "scans", self.folder / "site"
        scans.mkdir()
        with (scans / "census.jsonl").open("w") as census:
            for number in range(100_000):
                census.write(random.choice(samples).replace("-0.example", f"-{number}.example"))
        usage = measure([self.ars, "board", scans, "--out", site])
        largest = max(path.stat().st_size for path in site.rglob("*.html"))
        total = sum(path.stat().st_size for path in site.rglob("*"))
        row("100,000 sites", f"{usage.seconds:.0f}", f"{usage.cpu:.0f} s", f"{usage.megabytes:.0f} MB", f"{largest / 1e3:.0f} KB", f"{total / 1e6:.0f} MB")


def main() -> None:
    parts = ["transports", "memory", "queue", "board"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder with ars, census-web and census-floor")
    parser.add_argument("--earlier", type=Path, help="the binary of release 0.1.0, to compare with")
    parser.add_argument("--rounds", type=int, default=1, help="report the median of this many runs of each transport")
    parser.add_argument("--only", choices=parts, action="append")
    arguments = parser.parse_args()
    for part in arguments.only or parts:
        with tempfile.TemporaryDirectory() as folder, Processes() as processes:
            getattr(Bench(arguments.programs.resolve(), arguments.earlier, arguments.rounds, Path(folder), processes), part)()


if __name__ == "__main__":
    main()
