"""The manual's commands and code run, in the order of their page.

A block with `title=NAME` is a file. The lines of an `output` block must be in what the last
commands printed.
"""

import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from playproof.cli.reference import ceptre
from tests.core.surface import commands

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.M | re.S)
# Its script needs a server, so the server's own tests run it.
ELSEWHERE = {"server.md"}


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, f"{command[-1]}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def runs_something(page):
    languages = {language for language, _, _ in BLOCK.findall(page.read_text("utf-8"))}
    return page.name not in ELSEWHERE and languages & {"sh", "python"}


@pytest.mark.parametrize("page", list(filter(runs_something, PAGES)), ids=lambda page: page.name)
def test_the_page_runs(page, tmp_path, program_on_path):
    printed, code = "", ""
    for language, note, text in BLOCK.findall(page.read_text("utf-8")):
        if note.startswith("title="):
            (tmp_path / note.removeprefix("title=")).write_text(text, "utf-8")
        elif note == "output":
            assert [line for line in text.splitlines() if line.strip() not in printed] == []
        elif language == "sh":
            printed = run([program_on_path("bash"), "-ec", text], tmp_path)
        elif language == "python":
            code += text
    run([sys.executable, "-c", code], tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", BLOCK.sub("", page.read_text("utf-8"))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_command_is_listed_and_has_help_with_an_example_that_parses():
    listed, known = (ROOT / "docs/commands.md").read_text("utf-8"), dict(commands())
    for words, command in {**known, ("ceptre",): ceptre}.items():
        assert re.search(rf"[` ]{words[-1]}[` ]", listed), words
        lines = [line.strip() for line in command.help.partition("Example")[2].splitlines()]
        examples = [line for line in lines if " ".join(words) + " " in line + " "]
        assert examples, words
        for example in examples if not isinstance(command, click.Group) else ():
            flags = {word for word in shlex.split(example.rstrip("\\")) if word.startswith("--")}
            options = {name for p in command.params for name in (*p.opts, *p.secondary_opts)}
            assert flags <= options, example


def test_the_python_reference_is_up_to_date():
    reference = runpy.run_path(str(ROOT / "docs/reference.py"))
    for module in reference["MODULES"]:
        written = (reference["FOLDER"] / f"{module}.md").read_text("utf-8")
        assert written == reference["page"](module), "run `python3 start.py reference`"


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"{page.name})" not in readme] == []
