"""Build a wheel from a git URL, install it outside the checkout, and use it there."""

import os
import re
import subprocess
import sys
import tempfile
import urllib.request
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = ("/", "/catabot", "/sweeper", "/studio")
USES = (
    "playproof run tragedy --quiet --seed 1 --proof story.json",
    "playproof verify story.json --against tragedy",
    "playproof why story.json --actions --svg story.svg",
    "playproof catabot levels --game first-order",
    "playproof sweeper generate --size 9x9 --mines 15 --tier complete --seed 1",
    "ceptre garden",
)


def fetch(url: str) -> str:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url, timeout=30) as reply:
        text: str = reply.read().decode()
        return text


def serves_its_pages(programs: Path, folder: Path) -> None:
    command = [str(programs / "playproof"), "serve", "--port", "0"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=folder, **options) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stdout)
            address = next(filter(None, found))[0]
            for page in PAGES:
                parts = re.findall(
                    r'(?:src|href)="(/[^"]+\.(?:js|css)[^"]*)"', fetch(address + page)
                )
                if not parts or not all(fetch(address + part) for part in parts):
                    sys.exit(f"error: the page {page} lacks its script or its style")
        finally:
            server.terminate()


def main(folder: Path) -> None:
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / "bin"
    os.environ.pop("PYTHONPATH", None)

    def run(program: str, *arguments: object) -> None:
        command = [programs / program, *map(str, arguments)]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    # The build uses a clone, since the checkout is being linted meanwhile.
    run("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, f"git+{ROOT.as_uri()}")
    wheel = next(folder.glob("playproof-*.whl"))
    run("pip", "install", "--quiet", "--no-compile", "-c", ROOT / "constraints.txt", wheel)
    for line in USES:
        run(*line.split())
    serves_its_pages(programs, folder)
    print(f"Playproof works when installed from {wheel.name}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
