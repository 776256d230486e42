"""One web page that holds a game's module, and the script that plays it."""

import base64
import gzip
import hashlib
import json
import re
from importlib.resources import files
from itertools import dropwhile, takewhile
from pathlib import PurePath

from jinja2 import Environment, StrictUndefined

from playproof.base.errors import PlayproofError
from playproof.ceptre.export.module import custom_section, export_wasm
from playproof.ceptre.frontend.storing import stored_problem
from playproof.ceptre.world import World

_WORD = re.compile(r"[^\W\d_]{2}")


def export_html(world: World, *, title: str | None = None, about: str | None = None) -> str:
    """A web page that plays a `world` from disk or any static host, and makes no request.

    The `title` is by default the file's name, and `about`, the text below it, is by default the
    first paragraph of the comment that the program starts with. Raises InputError, with the
    construct and its position, if the program cannot be compiled.
    """
    problem = stored_problem(world.setting)
    # Saved progress belongs to the rules, whatever the file is called.
    key = hashlib.sha256(json.dumps({**problem, "name": ""}).encode()).hexdigest()[:32]
    title = title or _title(world.name)
    about = _opening_comment(problem["source"]) if about is None else about
    details = {"title": title, "about": about, "key": key, "problem": problem}
    module = export_wasm(world) + custom_section("playproof-page", details)
    template = files(__package__).joinpath("page.html.j2").read_text(encoding="utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    return environment.from_string(template).render(
        title=title,
        about=about,
        module=base64.b64encode(gzip.compress(module, mtime=0)).decode(),
        icon=_built("icon.svg"),
        script=_built("export.js"),
        style=_built("export.css"),
    )


def _built(name: str) -> str:
    """A file that is built with the other pages."""
    try:
        return files("playproof").joinpath("server", "static", name).read_text(encoding="utf-8")
    except FileNotFoundError:
        raise PlayproofError("the pages are not built; run `python web/tasks.py build`") from None


def _title(file: str) -> str:
    words = PurePath(file).stem.strip("<>").replace("_", " ").replace("-", " ")
    return words[:1].upper() + words[1:]


def _opening_comment(source: str) -> str:
    """The first lines of words in it. A blank line, a ruled line or a picture ends them."""
    comment = takewhile(lambda line: line.startswith("%"), source.lstrip().splitlines())
    lines = dropwhile(lambda line: not _WORD.search(line), comment)
    return " ".join(line.strip("%-= \t") for line in takewhile(_WORD.search, lines))
