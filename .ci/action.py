"""Runs the release's packing step, action.yml and the jobs of docs/gate.md on a local repository.

It stands in for the runners of GitHub and GitLab: it runs each shell step as it is written, and
imitates the checkout and the cache. The release is served from loopback.
"""

import functools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import xml.etree.ElementTree as ElementTree
from collections.abc import Callable
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import yaml

Yaml = dict[str, Any]
Done = subprocess.CompletedProcess[str]
ROOT = Path.cwd()
ARS = Path(sys.argv[1])
ACTION: Yaml = yaml.safe_load(Path("action.yml").read_text())
BLOCKS: list[str] = re.findall(r"```yaml\n(.*?)```", Path("docs/gate.md").read_text(), re.S)
WORKFLOW, UPLOAD, GITLAB = BLOCKS
SHELL = '<!doctype html><title>Docs</title><div id="root"></div><script src="/app.js"></script>'


def bash(script: str, folder: Path, env: dict[str, str], check: bool = False) -> Done:
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    inherited = {name: it for name, it in os.environ.items() if not name.startswith(("ARS_", "GIT"))}
    done = subprocess.run(
        command, cwd=folder, env=inherited | env, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    assert not (check and done.returncode), done.stdout
    return done


def lint(work: Path) -> None:
    """actionlint reads only workflows, so the action's steps are also given to it as one."""
    folder = work / "lint/.github/workflows"
    shutil.copytree(".github/workflows", folder)
    shutil.copy("action.yml", work / "lint")
    upload = "".join(f"      {line}\n" for line in UPLOAD.splitlines())
    (folder / "manual.yml").write_text(re.sub(r"OWNER/ars@\S+", "./", WORKFLOW) + upload)
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}
    (folder / "action.yml").write_text(yaml.safe_dump(steps))
    bash("git init --quiet && actionlint", work / "lint", {}, check=True)
    for path in folder.iterdir():
        for job in yaml.safe_load(path.read_text())["jobs"].values():
            assert all("${{" not in step.get("run", "") for step in job["steps"]), path
    print("ok: actionlint, and no expression in any script")


class Files(SimpleHTTPRequestHandler):
    downloads = 0

    def log_message(self, *_: object) -> None:
        Files.downloads += 1


class Runner:
    def __init__(self, work: Path, server: str) -> None:
        self.work, self.origin, self.cache = work, work / "origin", work / "cache"
        self.ref = "v" + subprocess.check_output([ARS, "--version"], text=True).split()[1]
        self.release = f"acme/ars/releases/download/{self.ref}"
        self.env = {"RUNNER_OS": "Linux", "RUNNER_ARCH": "X64", "GITHUB_SERVER_URL": server}
        self.env |= {"GITHUB_ACTION_PATH": str(ROOT), "no_proxy": "127.0.0.1"}

    def publish(self) -> None:
        folder = self.work / "build"
        (folder / "target/release").mkdir(parents=True)
        shutil.copy(ARS, folder / "target/release/ars")
        for licence in ROOT.glob("LICENSE-*"):
            shutil.copy(licence, folder)
        steps = yaml.safe_load(Path(".github/workflows/release.yml").read_text())["jobs"]["build"]["steps"]
        pack = next(step["run"] for step in steps if step.get("name") == "Pack")
        assert bash(pack, folder, self.env | {"GITHUB_REF_NAME": "v0.0.0"}).returncode == 1
        bash(pack, folder, self.env | {"GITHUB_REF_NAME": self.ref}, check=True)
        shutil.copytree(folder / "release", self.work / "web" / self.release)

    def git(self, script: str) -> str:
        who = 'git() { command git -c user.name=test -c user.email=test@example.com "$@"; }; '
        return bash(who + script, self.origin, {}, check=True).stdout.strip()

    def commit_site(self, built: Path | None) -> None:
        if built:
            shutil.copytree(built, self.origin / "site")
        else:
            generate(self.origin / "site")
        (self.origin / "build.sh").write_text("#!/bin/sh\ncp -R site dist\n")
        self.git("chmod +x build.sh; git init -qb main; git add .; git commit -qm Site")

    def propose(self, change: Callable[[Path], object]) -> None:
        """Leaves the branch `merge`, which is what GitHub checks out for a pull request."""
        self.git("git checkout -qB change main")
        change(self.origin / "site")
        self.git("git add -A; git commit -q --allow-empty -m Change")
        self.git("git checkout -qB merge main; git merge -q --no-ff -m Merge change")

    def start(self) -> None:
        self.job = Path(tempfile.mkdtemp(dir=self.work))
        self.workspace, self.summary = self.job / "my repo", self.job / "summary"
        self.workspace.mkdir()
        (self.job / "temp").mkdir()
        self.env |= {"RUNNER_TEMP": str(self.job / "temp"), "TMPDIR": str(self.job / "temp")}
        self.env |= {"GITHUB_STEP_SUMMARY": str(self.summary), "GITHUB_OUTPUT": str(self.job / "output")}

    def checkout(self, branch: str, depth: int) -> None:
        bash(f'git clone -q --depth {depth} -b {branch} "{self.origin.as_uri()}" .', self.workspace, {}, True)

    def github(self, **inputs: str) -> Done:
        self.start()
        (job,) = yaml.safe_load(WORKFLOW)["jobs"].values()
        *before, last = job["steps"]
        for step in before:
            if "run" in step:
                bash(step["run"], self.workspace, self.env, check=True)
            else:
                assert step["uses"].startswith("actions/checkout@")
                self.checkout("merge", step["with"]["fetch-depth"])
        assert last["uses"].startswith("OWNER/ars@")
        return self.action(last["with"] | inputs)

    def action(self, given: dict[str, str]) -> Done:
        inputs = {name: it.get("default") for name, it in ACTION["inputs"].items()} | given
        context = {f"inputs.{name}": value for name, value in inputs.items()}
        context |= {"runner.temp": self.env["RUNNER_TEMP"]}
        context |= {"github.action_repository": "acme/ars", "github.action_ref": self.ref}

        def filled(table: Yaml) -> dict[str, str]:
            return {name: re.sub(r"\$\{\{ (\S+) }}", lambda it: context[it[1]], text) for name, text in table.items()}

        for step in ACTION["runs"]["steps"]:
            if "if" in step:
                name, operator, value = step["if"].split()
                assert operator == "!="
                if context[name] == value.strip("'"):
                    continue
            if "uses" in step:
                options = filled(step["with"])
                stored = self.cache / options["key"]
                if step["uses"].startswith("actions/cache/save@"):
                    shutil.copytree(options["path"], stored, copy_function=os.link)
                elif stored.exists():
                    shutil.rmtree(options["path"], ignore_errors=True)
                    shutil.copytree(stored, options["path"], copy_function=os.link)
                    context[f"steps.{step['id']}.outputs.cache-hit"] = "true"
                else:
                    context[f"steps.{step['id']}.outputs.cache-hit"] = ""
                continue
            done = bash(step["run"], self.workspace, self.env | filled(step.get("env", {})))
            if done.returncode:
                break
            if "id" in step:
                outputs = (line.split("=", 1) for line in (self.job / "output").read_text().splitlines())
                context |= {f"steps.{step['id']}.outputs.{name}": value for name, value in outputs}
        return done

    def gitlab(self) -> tuple[Done, list[str]]:
        """Also gives the body of each failure in the JUnit report, which is all that GitLab shows."""
        self.start()
        (job,) = yaml.safe_load(GITLAB).values()
        self.checkout("change", 1)
        variables = {
            "ARS_RELEASE": f"{self.env['GITHUB_SERVER_URL']}/{self.release}",
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": self.git("git rev-parse main"),
        }
        done = bash("\n".join(job["script"]), self.workspace, self.env | variables)
        junit = self.workspace / job["artifacts"]["reports"]["junit"]
        assert junit.exists(), done.stdout
        return done, [failure.text or "" for failure in ElementTree.parse(junit).iter("failure")]


def generate(site: Path) -> None:
    """A site under a sub-path whose links are all absolute."""
    base, names = "https://acme.example/docs/", ["install", "orders", "refunds"]
    menu = "".join(f'<a href="{base}{name}/">{name}</a> ' for name in names)
    for path in ["", *(f"{name}/" for name in names)]:
        (site / path).mkdir(parents=True)
        text = f"This page of the manual tells how to send an invoice, under /{path}. " * 12
        head = f'<!doctype html><meta charset="utf-8"><title>Acme</title><link rel="canonical" href="{base}{path}">'
        (site / path / "index.html").write_text(f"{head}<nav>{menu}</nav><main><h1>Acme</h1><p>{text}</main>")
    links = "".join(f"- [{name}]({base}{name}/)\n" for name in names)
    (site / "llms.txt").write_text(f"# Acme\n\n> Invoices from one API call.\n\n## Pages\n\n{links}")


def inner_page(site: Path) -> Path:
    pages = sorted(page for page in site.rglob("*.html") if page.parent != site and "404" not in str(page.relative_to(site)))
    return pages[len(pages) // 2]


def delete_page(site: Path) -> None:
    page = inner_page(site)
    for file in [page, page.with_suffix(".md"), page.parent.with_suffix(".md")]:
        file.unlink(missing_ok=True)


CHANGES: list[tuple[str, Callable[[Path], object], str | None]] = [
    ("no change", lambda site: None, None),
    ("a deleted page", delete_page, "link-broken"),
    ("a deleted llms.txt", lambda site: (site / "llms.txt").unlink(), "llms-txt-exists"),
    ("a script shell", lambda site: inner_page(site).write_text(SHELL), "page-needs-scripts"),
]


def check_recipes(runner: Runner) -> None:
    for name, change, culprit in CHANGES:
        if culprit == "llms-txt-exists" and not runner.git("git ls-tree main site/llms.txt"):
            continue
        runner.propose(change)
        done = runner.github()
        assert done.returncode == (1 if culprit else 0), f"{name}: {done.stdout}"
        verdict = runner.summary.read_text().split("## Agent readiness")[0]
        errors = [line for line in done.stdout.splitlines() if line.startswith("::error ")]
        sarif = json.loads((runner.workspace / "ars-reports/ars.sarif").read_text())
        places = [it["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for it in sarif["runs"][0]["results"]]
        assert places and all(place.startswith("dist/") for place in places), places
        done, failures = runner.gitlab()
        assert done.returncode == (1 if culprit else 0), f"{name}: {done.stdout}"
        if culprit:
            assert "Gate failed" in verdict and culprit in verdict, verdict
            assert any(culprit in error and "file=dist/" in error for error in errors), errors
            assert any(culprit in failure for failure in failures), failures
        else:
            assert "Gate passed" in verdict and not errors and not failures, (verdict, errors, failures)
        print(f"ok: the GitHub and GitLab jobs {'fail' if culprit else 'pass'} for {name}")


def check_inputs(runner: Runner) -> None:
    runner.propose(lambda site: (site / "../ars.toml").write_text("[scan]\nmin-score = 100\n"))
    downloads = Files.downloads
    done = runner.github(**{"min-score": "1", "args": "--rubric=3.3\r\n\r\n--exclude=/a b/*\r\n"})
    assert done.returncode == 0 and "ars-3.3" in runner.summary.read_text(), done.stdout
    assert Files.downloads == downloads, "the cached binary was not used"
    for name in ACTION["inputs"]:
        odd = "$(touch ran) `touch ran`; touch ran \"' *"
        done = runner.action({"target": "dist", "min-score": "1", name: odd})
        assert (done.returncode == 0) == (name == "reports"), f"{name}: {done.stdout}"
        assert not (runner.workspace / "ran").exists(), name
    print("ok: the cache spares the download, and no input is parsed by a shell")


def check_install(runner: Runner) -> None:
    shutil.rmtree(runner.cache)
    (digest,) = (runner.work / "web" / runner.release).glob("*.sha256")
    digest.write_text("0" * 64 + digest.read_text()[64:])
    done = runner.github()
    assert done.returncode and "FAILED" in done.stdout and not runner.cache.exists(), done.stdout

    # A real build takes minutes, so this cargo only delivers the binary to its --root.
    cargo = runner.work / "bin/cargo"
    cargo.parent.mkdir()
    cargo.write_text(f'#!/bin/sh\nwhile [ "$1" != --root ]; do shift; done\ncp "{ARS}" "$2/bin/ars"\n')
    cargo.chmod(0o755)
    runner.ref, runner.env["PATH"] = "main", f"{cargo.parent}:{os.environ['PATH']}"
    done = runner.github(**{"min-score": "1"})
    assert done.returncode == 0, done.stdout
    print("ok: a damaged download is refused, and a ref with no release goes to cargo")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        lint(work)
        with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Files, directory=work / "web")) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            runner = Runner(work, f"http://127.0.0.1:{server.server_port}")
            runner.publish()
            runner.commit_site(Path(sys.argv[2]) if sys.argv[2:] else None)
            check_recipes(runner)
            if not sys.argv[2:]:
                check_inputs(runner)
                check_install(runner)
            server.shutdown()


if __name__ == "__main__":
    main()
