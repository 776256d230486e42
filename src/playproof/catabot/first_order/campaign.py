"""The first-order levels. The first eight are manual, and each lesson teaches one idea."""

import tomllib
from importlib.resources import files

from playproof.base.stored import Json
from playproof.catabot.first_order.disguise import relabelled
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.records import Level
from playproof.logic.clauses import Clause, as_clause
from playproof.logic.infix import parse_formula


def levels() -> list[Level]:
    entries = tomllib.loads(files(__package__).joinpath("campaign.toml").read_text("utf-8"))
    return [_level(entry) for entry in entries["level"]]


def _level(entry: Json) -> Level:
    form = ClauseForm.of_clauses(relabelled(map(_clause, entry["catabots"])))
    game = FirstOrderGame(form, assisted=not entry.get("manual"))
    name, win = f"first-order-{entry['id']:02}", tuple(entry["win"])
    return Level(name, game.kind, game.setup(), entry["par"], win, entry.get("lesson", ""))


def _clause(text: str) -> Clause:
    clause = as_clause(parse_formula(text, variables="XYZUVW"))
    assert clause is not None
    return clause
