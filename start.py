"""Set Playproof up in `.venv` and run it. Needs only Python 3.11 or newer.

python3 start.py run skirmish   any `playproof` command
python3 start.py test           the tests; further arguments go to pytest
python3 start.py lint           ruff, mypy, import-linter, tsc and Biome
python3 start.py coverage       fail unless the tests reach every branch of the checkers
python3 start.py install        set up all that those three need, so that they can run at once
python3 start.py soak           try every kind of claim on fresh random inputs
python3 start.py reference      write the Python reference from the docstrings
"""

import hashlib
import os
import runpy
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
BIN = HOME / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
PIP = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
PAGE_TASKS = str(ROOT / "web" / "tasks.py")


def install(*extras: str) -> None:
    """Install the project with these extras, unless that was done for these requirements."""
    requirements = b"".join((ROOT / n).read_bytes() for n in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(requirements + os.fsencode(ROOT)).hexdigest()
    stamps = [HOME / f"installed-{name}" for name in ("base", *extras)]
    if all(stamp.exists() and stamp.read_text() == digest for stamp in stamps):
        return
    print("Installing Playproof into .venv ...", file=sys.stderr)
    if not any(BIN.glob("pip*")):
        venv.create(HOME, with_pip=True)
    targets = ["-e", f".[{','.join(extras)}]" if extras else "."]
    pages = runpy.run_path(PAGE_TASKS)
    if not pages["system_has_node"]():
        targets.append(pages["NODE_WHEEL"])  # to build the pages again when they change
    # Standard output is kept for the command itself, which may print JSON.
    done = subprocess.run([*PIP, "-c", "constraints.txt", *targets], cwd=ROOT, stdout=sys.stderr)
    if done.returncode:
        sys.exit("error: the installation failed; pip's message is above")
    # pip compiles what it installs, but not a project that stays in its checkout.
    subprocess.run([PYTHON, "-m", "compileall", "-q", "src"], cwd=ROOT, stdout=sys.stderr)
    for stamp in stamps:
        stamp.write_text(digest)


def build_pages() -> None:
    """Bundle web/ again if it has changed."""
    if subprocess.call([PYTHON, PAGE_TASKS, "build"]):
        sys.exit(1)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before pip can check
        sys.exit("error: Playproof needs Python 3.11 or newer")
    if arguments == ["install"]:
        install("test", "lint")
        build_pages()
        return 0
    if arguments[:1] == ["test"]:
        install("test")
        build_pages()
        pytest = [PYTHON, "-m", "pytest", "-n", "auto", "--dist", "worksteal"]
        return subprocess.call([*pytest, *arguments[1:]], cwd=ROOT)
    if arguments == ["coverage"]:
        install("test")
        coverage = [PYTHON, "-m", "coverage"]
        tests = [*coverage, "run", "-m", "pytest", "-q", "-m", "kernel"]
        return subprocess.call(tests, cwd=ROOT) or subprocess.call([*coverage, "report"], cwd=ROOT)
    if arguments[:1] == ["soak"]:
        install("test")
        return subprocess.call([PYTHON, "-m", *arguments], cwd=ROOT)
    if arguments == ["reference"]:
        install()
        return subprocess.call([PYTHON, "docs/reference.py"], cwd=ROOT)
    if arguments == ["lint"]:
        install("lint")
        checks = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
        failed = [subprocess.call([str(BIN / tool), *rest], cwd=ROOT) for tool, *rest in checks]
        failed.append(subprocess.call([PYTHON, PAGE_TASKS, "lint"]))
        return int(any(failed))
    install()
    if arguments[:1] == ["serve"]:
        build_pages()
    command = [PYTHON, "-m", "playproof", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # Ctrl-C then goes to Playproof alone
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
