#!/usr/bin/env python3
"""Measures `ars scan` against the site lab. Usage: benches/lab_figures.py PATH-TO-ARS

Each figure is the median of five runs, but for the case that waits out its time-outs.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "shared" / "sitelab"))
from lab import CASES, Json, Lab, authority, load_case  # noqa: E402

DELAY_MS = 200
RUNS = 5
# The lab lacks the services that later rubrics ask, and trying a dead one again would hide the round trips.
SERVICES = {
    "https://registry.modelcontextprotocol.io/*": {"json": {"servers": [], "metadata": {"count": 0}}},
    "https://skills.sh/*": {"json": {"skills": []}},
    "https://dns.google/*": {"json": {"Status": 0}},
}


@dataclass
class Run:
    wall_ms: float
    cpu_ms: float
    peak_mb: float
    requests: float


def run(ars: str, case: Json, delay_ms: int) -> Run:
    # A child's peak memory starts at its parent's, so the small `time` program starts the scan.
    with Lab(case, delay_ms) as lab, tempfile.NamedTemporaryFile("r") as usage:
        timed = ["/usr/bin/time", "--quiet", "--output", usage.name, "--format", "%U %S %M"]
        through = ["--proxy", f"http://127.0.0.1:{lab.port}", "--cacert", str(lab.cacert)]
        scan = [ars, "scan", case["target"], "--format", "json", *through, *case.get("args", [])]
        start = time.perf_counter()
        done = subprocess.run([*timed, *scan], stdout=subprocess.PIPE)
        wall_ms = 1000 * (time.perf_counter() - start)
        if json.loads(done.stdout).get("error", {}).get("code") != case.get("error"):
            sys.exit(f"the scan did not end as its case says: {done.stdout[:300]!r}")
        user, system, peak_kb = map(float, usage.read().split())
        requests = sum(request.method != "CONNECT" for request in lab.log)
    return Run(wall_ms, 1000 * (user + system), peak_kb / 1000, requests)


def median(ars: str, case: Json, delay_ms: int = 0) -> Run:
    runs = [vars(run(ars, case, delay_ms)).values() for _ in range(RUNS)]
    return Run(*map(statistics.median, zip(*runs)))


def named(name: str) -> Json:
    return load_case(CASES / f"{name}.json")


def with_12_mb_of_openapi() -> Json:
    case = named("site-large")
    spec = json.loads((CASES / "../../real/openapi/twilio-api-3.0.json").read_text())
    paths = list(spec["paths"].items())
    size = len(json.dumps(spec))
    for number in range(sys.maxsize):
        path, item = paths[number % len(paths)]
        entry = {f"/{number}{path}": item}
        size += len(json.dumps(entry))
        if size > 12_000_000:
            break
        spec["paths"] |= entry
    return case | {"routes": case["routes"] | {"https://acme.example/openapi.json": {"json": spec}}}


def main(ars: str) -> None:
    authority()
    others = [("site-complete", rubric) for rubric in ("3.3", "3.4", "extended")]
    for name, rubric in [("scan-bare", "ars-3.2.0"), ("site-complete", "ars-3.2.0"), *others]:
        case = named(name) | {"args": ["--rubric", rubric]}
        case["routes"] |= SERVICES
        near, far = median(ars, case), median(ars, case, DELAY_MS)
        trips = (far.wall_ms - near.wall_ms) / DELAY_MS
        print(f"{name} under {rubric}: {trips:.1f} round trips, {far.requests:.0f} requests")
    for name, case in (("site-large", named("site-large")), ("12 MB", with_12_mb_of_openapi())):
        figures = median(ars, case)
        print(f"{name}: {figures.cpu_ms:.0f} ms of CPU, {figures.peak_mb:.0f} MB")
    hanging = run(ars, named("limit-hang-everything"), 0)
    print(f"limit-hang-everything: {hanging.wall_ms / 1000:.1f} s")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
