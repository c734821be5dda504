#!/usr/bin/env python3
"""Times `ars fix --write`, with both of its scans, on generated sites.

    cargo build --release -p ars-cli
    benches/fix.py target/release/ars 1000 10000

Each page has a menu of 120 links, prose, tabs of highlighted code, a table and a callout.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

WORDS = "client request token limit answer header project retry the a of with sends reads each when".split()
SECTION_PAGES = 100


def path_of(number: int) -> str:
    return f"/part-{number // SECTION_PAGES}/page-{number}/" if number else "/"


def page(number: int, count: int) -> str:
    chance = random.Random(number)

    def words(length: int) -> str:
        return " ".join(chance.choices(WORDS, k=length))

    def link(to: int) -> str:
        return f'<a class="link" href="{path_of(to % count)}">Page {to % count}</a>'

    def code() -> str:
        lines = (f'<span class="k">{words(1)}</span> <span class="s">{words(4)}</span>\n' for _ in range(6))
        return f'<div role="tabpanel"><pre><code class="language-python">{"".join(lines)}</code></pre></div>'

    first = number - number % SECTION_PAGES
    listed = [*range(0, 20 * SECTION_PAGES, SECTION_PAGES), *range(first, first + SECTION_PAGES)]
    menu = "".join(f'<li class="menu-item">{link(to)}</li>' for to in listed)
    prose = "".join(
        f"<h2>{words(3)}</h2><p>{words(90)} <code>{words(1)}</code> {link(chance.randrange(count))}.</p>"
        for _ in range(8)
    )
    rows = "".join(f"<tr><td><code>{words(1)}</code></td><td>{words(12)}</td></tr>" for _ in range(8))
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Page {number} | Acme</title>
<meta name="description" content="{words(12)}"><link rel="next" href="{path_of((number + 1) % count)}"></head>
<body><nav><ul>{menu}</ul></nav><main><h1>Page {number}</h1>{prose}
<ul role="tablist"><li role="tab">One</li><li role="tab">Two</li><li role="tab">Three</li></ul>
{code()}{code()}{code()}<table><tr><th>Name</th><th>Meaning</th></tr>{rows}</table>
<div class="admonition"><p class="admonition-title">Note</p><p>{words(30)}</p></div></main></body></html>"""


def run(ars: str, count: int) -> tuple[float, float, float]:
    """The wall time and the processor time in seconds, and the peak memory in MB."""
    with tempfile.TemporaryDirectory() as top:
        for number in range(count):
            folder = Path(top + path_of(number))
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "index.html").write_text(page(number, count))
        start = time.perf_counter()
        command = [ars, "fix", top, "--public-url", "https://docs.acme.example", "--write", "--json"]
        process = subprocess.Popen(command, stdout=subprocess.PIPE)
        assert process.stdout
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
        elapsed = time.perf_counter() - start
        if json.loads(output).get("pages") != count:
            raise SystemExit(f"not every page was fixed: {output[:500]!r}")
    return elapsed, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ars")
    parser.add_argument("counts", nargs="+", type=int, metavar="PAGES")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    for count in args.counts:
        wall, processor, memory = map(statistics.median, zip(*(run(args.ars, count) for _ in range(args.runs))))
        print(
            f"{count} pages of {len(page(1, count)) / 1000:.0f} kB: {wall:.1f} s, "
            f"{processor:.1f} s of processor time, {memory:.0f} MB, at a load of {os.getloadavg()[0]:.1f}"
        )


if __name__ == "__main__":
    main()
