"""How a program looks, as one JSON description that every front end draws.

The description is `{width, height, tiles, moves}`, and `playproof.ceptre.boards` evaluates it.

- A tile has the `predicate` and `arguments` of the facts that it draws, a `column` and a `row`, a
  `layer`, a `glyph`, and a `colour` and a `fill` that may be null.
- `moves` maps a rule's number to the options that it has of `caption`, `column`, `row`,
  `from_column`, `from_row` and `direction`. Its variables are numbered in the order of its labels.
- A term is a number, a text, or a list of a constructor and its arguments.
- An expression is a term, in which `{"var": N}` and `{"op": NAME, "args": [A, B]}` may stand.
- A glyph or a caption is a list of texts and `{"show": EXPRESSION, "capital": BOOLEAN}`.
"""

import json
import re
from collections.abc import Mapping, Sequence

from playproof.base.errors import InputError
from playproof.base.source import Source
from playproof.base.stored import Json
from playproof.base.words import did_you_mean
from playproof.ceptre.kernel.parser import Parser
from playproof.ceptre.kernel.patterns import Arithmetic, Pattern, Struct, Successor, Var, parts
from playproof.ceptre.kernel.program import Program, Rule
from playproof.ceptre.kernel.signature import INTEGER
from playproof.ceptre.kernel.syntax import Node, Report
from playproof.ceptre.kernel.terms import Compound
from playproof.ceptre.kernel.typecheck import MAX_NESTING, Scope, Typer

MAX_SIDE = 200  # columns, or rows, of a board

#: Front ends take only these values and `#rrggbb`, so a colour can never carry anything else.
COLOURS = {
    "black": "#202020",
    "white": "#ffffff",
    "grey": "#8c8c8c",
    "gray": "#8c8c8c",
    "red": "#d93a3a",
    "orange": "#ea8420",
    "yellow": "#e8b90f",
    "green": "#2f9e4f",
    "teal": "#17968f",
    "blue": "#2f6fdd",
    "purple": "#8a4fd0",
    "pink": "#e566a5",
    "brown": "#96643a",
    "sand": "#e6d7b0",
}
DIRECTIONS = {
    **{word: word for word in ("up", "down", "left", "right")},
    "north": "up",
    "south": "down",
    "west": "left",
    "east": "right",
}

_TILE_OPTIONS = ("column", "row", "layer", "glyph", "colour", "fill")
_TILE_USAGE = '#tile FACT [column X, row Y, glyph "G"].'
_HOLE = re.compile(r"\{(\^?)([^{}]+)\}")

Description = dict[str, Json]


def describe(program: Program) -> Description:
    """Raises InputError if a `#board`, a `#tile` or a rule's option for front ends has a fault."""
    report = Report(program.source)
    description = check_appearance(program, report, {})
    report.finish()
    return description


def check_appearance(program: Program, report: Report, scopes: Mapping[int, Scope]) -> Description:
    """Variables that are used here are noted in the `scopes` of their rules."""
    reader = _Reader(Typer(program.signature, report, ordered=False))
    boards = [item for item in program.display if item.text == "#board"]
    width, height = reader.size(boards)
    tiles = [reader.tile(item) for item in program.display if item.text == "#tile"]
    moves = {
        str(rule.id): reader.move(rule, scopes.get(rule.place.at))
        for rule in program.rules
        if rule.display
    }
    return {"width": width, "height": height, "tiles": tiles, "moves": moves}


def to_json(pattern: Pattern, depth: int = 0) -> Json:
    """A term or an expression, as the description holds it."""
    if isinstance(pattern, Var):
        return {"var": pattern.slot}
    if isinstance(pattern, Successor):
        return {"op": "+", "args": [to_json(pattern.base), pattern.amount]}
    if isinstance(pattern, Arithmetic):
        if (pattern.operator, pattern.right) == ("+", 0):  # how the checker widens a natural
            return to_json(pattern.left)
        return {"op": pattern.operator, "args": [to_json(pattern.left), to_json(pattern.right)]}
    if isinstance(pattern, Struct | Compound):
        if depth == MAX_NESTING:
            return "..."
        return [pattern.functor, *(to_json(inner, depth + 1) for inner in pattern.arguments)]
    if isinstance(pattern, str) and pattern.startswith('"'):
        try:
            return json.loads(pattern)
        except ValueError:  # any text at all may have been typed at a sensor
            return pattern
    return pattern


class _Reader:
    def __init__(self, typer: Typer) -> None:
        self._typer = typer

    def _error(self, node: Node, message: str, hint: str = "") -> None:
        self._typer.report.error(node, "display", message=message, hint=hint)

    def size(self, boards: Sequence[Node]) -> tuple[int | None, int | None]:
        if len(boards) > 1:
            self._error(boards[1], "a program has one `#board`", "leave it out to fit each level")
        if not boards:
            return None, None
        sides = [int(node.text) if node.kind == "number" else 0 for node in boards[0].children]
        if len(sides) != 2 or not all(1 <= side <= MAX_SIDE for side in sides):
            hint = f"each is a number from 1 to {MAX_SIDE}"
            self._error(boards[0], "this is written `#board COLUMNS ROWS.`", hint)
            return None, None
        return sides[0], sides[1]

    def tile(self, item: Node) -> Json:
        if len(item.children) < 2 or item.children[-1].kind != "[]":
            self._error(item, f"this is written `{_TILE_USAGE}`")
            return None
        (head, inner), scope = item.children[0].split(), Scope()
        kind, arguments = self._typer.atom(head, (*inner, *item.children[1:-1]), scope)
        calculates = any(isinstance(part, Arithmetic | Successor) for part in parts(arguments))
        if kind not in ("", "pred") or calculates:
            message = "a tile draws a fact of the state, with variables but no calculations"
            self._error(head, message, "calculate in the options, as in `[column X - 1, ...]`")
        scope.closed = "unbound in tile"
        tile: Description = {"layer": 0, "glyph": [], "colour": None, "fill": None}
        given = self._tile_options(item.children[-1].children, scope)
        if not given.keys() >= {"column", "row"} or given.keys().isdisjoint(_TILE_OPTIONS[3:]):
            message = "a tile needs a `column`, a `row`, and a `glyph` or a colour"
            self._error(item, message, f"write `{_TILE_USAGE}`")
        if "glyph" not in given:  # then there is only the cell to colour
            tile["fill"] = given.pop("colour", None)
        fact = {"predicate": head.text, "arguments": list(map(to_json, arguments))}
        return {**fact, **tile, **given}

    def _tile_options(self, options: Sequence[Node], scope: Scope) -> Description:
        given: Description = {}
        for option in options:
            name, value = "colour" if option.text == "color" else option.text, option.children[0]
            if name in given:
                self._typer.report.error(option, "option twice")
            elif name in ("column", "row"):
                given[name] = self._number(value, scope)
            elif name == "glyph":
                given[name] = self._text(value, scope)
            elif name in ("colour", "fill"):
                given[name] = self._colour(value)
            elif name != "layer":
                hint = did_you_mean(name, _TILE_OPTIONS) or f"it has {', '.join(_TILE_OPTIONS)}"
                self._error(option, f"a tile has no option `{name}`", hint)
            elif re.fullmatch("-?[0-9]{1,9}", value.text):
                given[name] = int(value.text)
            else:
                self._error(value, "a layer is a whole number, and higher ones lie on top")
        return given

    def move(self, rule: Rule, checked: Scope | None) -> Json:
        scope = Scope()
        scope.variables = list(rule.query.variables)
        shown = enumerate(scope.variables[: rule.query.shown])
        scope.slots = {variable.name: slot for slot, variable in shown}
        scope.mentions = checked.mentions if checked else {s: [] for s in scope.slots.values()}
        scope.closed = "unbound in option"
        given: Description = {}
        for option in rule.display:
            read = {"caption": self._text, "direction": self._direction}.get(option.text)
            given[option.text.replace("-", "_")] = (read or self._number)(option.children[0], scope)
        if ("from_column" in given) != ("from_row" in given):
            self._error(rule.display[0], "`from-column` and `from-row` go together")
        return given

    def _number(self, node: Node, scope: Scope) -> Json:
        return to_json(self._typer.term(node, INTEGER, scope, numeric=True))

    def _colour(self, node: Node) -> Json:
        name = (json.loads(node.text) if node.kind == "string" else node.text).lower()
        if name not in COLOURS and not re.fullmatch("#[0-9a-f]{6}", name):
            hint = did_you_mean(name, COLOURS) or f'write "#rrggbb", or one of {", ".join(COLOURS)}'
            self._error(node, f"`{name}` is not a colour", hint)
        return COLOURS.get(name, name)

    def _direction(self, node: Node, scope: Scope) -> Json:
        if node.kind == "name" and node.text in DIRECTIONS:
            return node.text
        signature, kind = self._typer.signature, self._typer.infer(node, scope)
        term = self._typer.term(node, kind, scope)
        if not (node.is_variable and DIRECTIONS.keys() & set(signature.values(kind) or ())):
            hint = f"it is one of {', '.join(DIRECTIONS)}, or a variable with such values"
            self._error(node, "this is not a direction", hint)
        return to_json(term)

    def _text(self, node: Node, scope: Scope) -> Json:
        if node.kind != "string":
            self._error(node, "this must be a text in double quotes", 'such as "Take {N}"')
            return []
        text, done = json.loads(node.text), 0
        pieces: list[Json] = []
        for hole in _HOLE.finditer(text):
            term = _parse_hole(hole[2], node)
            if term is not None and any(term.variables()):
                kind = INTEGER if term.children and term.kind != "apply" else ""
                shown = self._typer.term(term, kind or self._typer.infer(term, scope), scope)
                piece = {"show": to_json(shown), "capital": bool(hole[1])}
                pieces += (text[done : hole.start()], piece)
                done = hole.end()
        return [piece for piece in (*pieces, text[done:]) if piece != ""]


def _parse_hole(text: str, string: Node) -> Node | None:
    """What stands between braces, if it is a term. Its faults will point at the whole string."""

    def moved(node: Node) -> Node:
        children = tuple(map(moved, node.children))
        return node._replace(at=string.at, end=string.end, children=children)

    if len(text) > MAX_NESTING:
        return None
    try:
        # As an argument, so that `*` multiplies.
        phrase = Parser(Report(Source(f"show ({text})")), set()).phrase()
    except InputError:
        return None
    return moved(phrase.children[1]) if phrase.kind == "apply" else None
