"""Boards and captions: a program's description of its looks, applied to facts and to moves.

This works on the description's JSON alone, as a page or an exported game does.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from playproof.base.stored import Json
from playproof.ceptre.frontend.appearance import DIRECTIONS, MAX_SIDE, Description, to_json
from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.patterns import OPERATIONS
from playproof.ceptre.kernel.terms import Fact

_Values = dict[int, Json]


def draw(description: Description, facts: Iterable[Fact]) -> dict[str, Json] | None:
    """`width`, `height` and the `cells` that are not blank, or None if there is no board.

    A cell has its `column` and `row`, from the top left, and the `glyph`, `colour` and `fill` of
    the topmost tiles that have them. Within a layer, a later `#tile` lies on an earlier one.
    """
    if not description["tiles"] and description["width"] is None:
        return None
    width, height = description["width"] or MAX_SIDE, description["height"] or MAX_SIDE
    rows: dict[str, list[Json]] = {tile["predicate"]: [] for tile in description["tiles"]}
    for fact in facts:
        if fact.predicate in rows:
            rows[fact.predicate].append(list(map(to_json, fact.arguments)))
    cells: dict[tuple[int, int], dict[str, Json]] = {}
    for tile in sorted(description["tiles"], key=lambda tile: tile["layer"]):
        for row, column, glyph in sorted(_placed(tile, rows[tile["predicate"]])):
            if 0 <= column < width and 0 <= row < height:
                blank = {"column": column, "row": row, "glyph": "", "colour": None, "fill": None}
                cell = cells.setdefault((row, column), blank)
                if glyph:
                    cell.update(glyph=glyph, colour=tile["colour"])
                cell["fill"] = tile["fill"] or cell["fill"]
    return {
        "width": description["width"] or 1 + max((column for _, column in cells), default=0),
        "height": description["height"] or 1 + max((row for row, _ in cells), default=0),
        "cells": [cells[place] for place in sorted(cells)],
    }


def _placed(tile: Mapping[str, Any], rows: Iterable[Json]) -> Iterable[tuple[int, int, str]]:
    for arguments in rows:
        values: _Values = {}
        if _matches(tile["arguments"], arguments, values):
            row, column = _evaluate(tile["row"], values), _evaluate(tile["column"], values)
            if isinstance(row, int) and isinstance(column, int):
                yield row, column, _fill_in(tile["glyph"], values)


def present(description: Description, move: Firing) -> dict[str, Json]:
    """A move's `caption`, which by default is its label, and any cells or `direction` it names."""
    shown: dict[str, Json] = {"caption": move.label}
    options = description["moves"].get(str(move.rule.id), {})
    known = move.values[: move.rule.query.shown] if options else ()
    values = {slot: to_json(term) for slot, term in enumerate(known) if term is not None}
    for name, expression in options.items():
        if name == "caption":
            shown[name] = _fill_in(expression, values)
        elif name == "direction":
            shown[name] = DIRECTIONS.get(_show(_evaluate(expression, values)))
        else:
            shown[name] = _evaluate(expression, values)
    return {name: value for name, value in shown.items() if value is not None}


def _matches(pattern: Json, term: Json, values: _Values) -> bool:
    if isinstance(pattern, dict):
        return bool(values.setdefault(pattern["var"], term) == term)
    if isinstance(pattern, list) and isinstance(term, list) and len(pattern) == len(term):
        return all(_matches(p, t, values) for p, t in zip(pattern, term, strict=True))
    return bool(pattern == term)


def _evaluate(expression: Json, values: _Values) -> Json:
    """None if a calculation meets something that is no number."""
    if isinstance(expression, list):
        return [_evaluate(part, values) for part in expression]
    if not isinstance(expression, dict):
        return expression
    if "var" in expression:
        return values[expression["var"]]
    operands = _evaluate(expression["args"], values)
    if not all(isinstance(operand, int) for operand in operands):
        return None
    return OPERATIONS[expression["op"]](*operands)


def _fill_in(pieces: Iterable[Json], values: _Values) -> str:
    texts = []
    for piece in pieces:
        if isinstance(piece, str):
            texts.append(piece)
        else:
            text = _show(_evaluate(piece["show"], values))
            texts.append(text[:1].title() + text[1:] if piece["capital"] else text)
    return "".join(texts)


def _show(term: Json) -> str:
    if not isinstance(term, list):
        return str(term)
    return " ".join(f"({_show(part)})" if isinstance(part, list) else _show(part) for part in term)
