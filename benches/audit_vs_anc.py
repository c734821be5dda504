#!/usr/bin/env python3
"""Times `ars audit` and `anc audit` side by side on the same tools.

    cargo build --release -p ars-cli
    cargo install agentnative --version 0.7.0 --root ../peer
    benches/audit_vs_anc.py target/release/ars ../peer/bin/anc

The two take turns. Use an idle machine: ars gains by running calls side by side and by not sleeping,
which a busy one hides. `.ci/anc` installs the default tools.
`anc` does not confine what it runs, so name only tools that you trust.
"""

import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

TOOLS = "rg jq fzf sqlite3 git shellcheck bsdtar sort shfmt gh yamllint sqlite-utils".split()
PATH = "/usr/bin:/bin"


def run(command: list[str], home: str) -> float:
    """The wall time in milliseconds."""
    env = {"PATH": PATH, "HOME": home, "TMPDIR": home, "LANG": "C.UTF-8"}
    start = time.perf_counter()
    done = subprocess.run(
        command, cwd=home, env=env, stdin=subprocess.DEVNULL, capture_output=True, start_new_session=True
    )
    elapsed = 1000 * (time.perf_counter() - start)
    if b'"score_pct"' not in done.stdout:
        raise SystemExit(f"{shlex.join(command)} gave no scorecard: {done.stderr.decode()}")
    return elapsed


def subcommands_read(command: list[str], tool: str, home: str) -> int | None:
    """How many subcommands the auditor asks for help, if strace is there to tell."""
    strace = shutil.which("strace")
    if strace is None:
        return None
    log = Path(home, "strace.log")
    run([strace, "-f", "-qq", "-s", "99", "-e", "trace=execve", "-o", str(log), *command], home)
    calls = set()
    for line in log.read_text().splitlines():
        if "execve(" in line:
            program, *arguments = line.split("[", 1)[1].split("]")[0].replace('"', "").split(", ")
            asks_for_help = arguments[-1:] in (["--help"], ["-h"]) and not arguments[0].startswith("-")
            if os.path.basename(program) == tool and asks_for_help:
                calls.add(tuple(arguments))
    return len(calls)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ars", type=Path, help="a release build of ars")
    parser.add_argument("anc", type=Path, help="the peer")
    parser.add_argument("tools", nargs="*", default=TOOLS, help=f"commands in {PATH}")
    parser.add_argument("--rounds", type=int, default=9, help="runs of each, of which the median counts")
    args = parser.parse_args()

    print("| Tool | ars, ms | anc, ms | anc / ars | Subcommands read | ms for each |")
    print("|---|---:|---:|---:|---:|---:|")
    ratios = []
    for tool in args.tools:
        commands = [
            [str(args.ars.resolve()), "audit", tool, "--format", "json"],
            [str(args.anc.resolve()), "audit", "--command", tool, "--output", "json"],
        ]
        with tempfile.TemporaryDirectory() as home:
            read = [subcommands_read(command, tool, home) for command in commands]
            rounds = [[run(command, home) for command in commands] for _ in range(args.rounds)]
        ours, theirs = medians = [statistics.median(times) for times in zip(*rounds)]
        ratios.append(theirs / ours)
        counts = " / ".join("?" if count is None else str(count) for count in read)
        each = " / ".join(f"{ms / count:.0f}" if count else "-" for ms, count in zip(medians, read))
        print(f"| {tool} | {ours:.0f} | {theirs:.0f} | {theirs / ours:.1f} | {counts} | {each} |", flush=True)
    print(f"\nThe median of anc / ars is {statistics.median(ratios):.1f}, at a load of {os.getloadavg()[0]:.1f}.")


if __name__ == "__main__":
    main()
