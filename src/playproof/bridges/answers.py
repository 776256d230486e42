"""What comes back from the crowd or from a solver: a model, or a winning play."""

import re
from typing import NamedTuple

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import Source
from playproof.base.stored import parse_json
from playproof.catabot.kernel.propositional import MODEL
from playproof.catabot.plays import read_play
from playproof.catabot.propositional.game import PropositionalGame
from playproof.logic.cnf import Cnf
from playproof.proof.certificate import Certificate

_VERDICT = re.compile(r"^[ \t]*(?:s[ \t]+)?(UN)?SAT(?:ISFIABLE)?[ \t]*$", re.M | re.I)
_VALUES = re.compile(r"^[ \t]*(?:v\b|(?=[-0-9]))(.*)", re.M)
_WORD = re.compile(r"\S+")
_LITERAL = re.compile(r"-?[0-9]{1,10}")


class Answer(NamedTuple):
    """The true literals of a model, or else None and the moves of a win."""

    model: list[int] | None
    moves: list[str]


def read_answer(problem: Cnf, path: StrPath) -> Answer:
    """A play in any form that `read_play` takes, a model's certificate, or a SAT solver's output.

    A play is checked here, and a model by whoever uses it.
    """
    source = Source.read(path)
    model = _stored_model(source) if source.text.lstrip().startswith("{") else _printed(source)
    return Answer(model, read_play(PropositionalGame(problem), path) if model is None else [])


def _stored_model(source: Source) -> list[int] | None:
    document = parse_json(source.text, source.name)
    if document.value.get("kind") == MODEL:
        return Certificate.parse(source.text).evidence["model"].integers()
    if document.value.get("status") == "satisfiable":  # from `catabot solve --json`
        return document["model"].integers()
    return None


def _printed(source: Source) -> list[int] | None:
    """`s SATISFIABLE` and `v` lines, as in the SAT competition, or MiniSat's `SAT` and numbers."""
    verdict = _VERDICT.search(source.text)
    if verdict is None:
        return None
    if verdict[1]:
        raise PlayproofError(f"{source.name} says that there is no model; give the solver's proof")
    model = []
    for line in _VALUES.finditer(source.text):
        for word in _WORD.finditer(source.text, *line.span(1)):
            if not _LITERAL.fullmatch(word[0]):
                message = f"expected a literal such as 3 or -3, not `{word[0][:40]}`"
                raise source.error(word.start(), message, length=len(word[0]))
            model.append(int(word[0]))
    return [literal for literal in model if literal]
