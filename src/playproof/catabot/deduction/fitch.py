"""A natural deduction laid out in Fitch style.

In the game a room stays open and may be closed many times. On paper a subproof ends where it is
cited, so each citation gets a box of its own.
"""

import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field

from playproof.catabot import latex
from playproof.catabot.deduction.bodies import readable
from playproof.catabot.kernel.deduction.rules import CLOSERS, Line, map_terms
from playproof.catabot.kernel.deduction.sequents import Sequent
from playproof.catabot.kernel.deduction.steps import eigenvariable
from playproof.logic.formulas import FALSE, TRUE, Formula, Implies, functions_of
from playproof.logic.terms import App, Term, fresh_names
from playproof.proof.graph import Edge, Graph, Node, Role

_NUMBERED = re.compile(r"^premise[0-9]*$")  # the name of a premise that was given none
_NAMES = {
    "assumption": "assumption",
    "reiteration": "reiteration",
    "and_intro": "& intro",
    "and_elim_left": "& elim",
    "and_elim_right": "& elim",
    "or_intro_left": "| intro",
    "or_intro_right": "| intro",
    "or_elim": "| elim",
    "implies_intro": "-> intro",
    "implies_elim": "-> elim",
    "false_elim": "false elim",
    "reductio": "by contradiction",
    "forall_intro": "forall intro",
    "forall_elim": "forall elim",
    "exists_intro": "exists intro",
    "exists_elim": "exists elim",
    "equals_intro": "= intro",
    "equals_elim": "= elim",
    "equals_elim_reversed": "= elim",
}
_SIGNS = {
    "&": r"\land",
    "|": r"\lor",
    "->": r"\to",
    "~": r"\lnot",
    "false": r"\bot",
    "forall": r"\forall",
    "exists": r"\exists",
    "=": "=",
}
# Which citations of a closing rule are subproofs. Each is followed by that subproof's result.
_SUBPROOFS = {rule: (1, 3) if rule == "or_elim" else (0,) for rule in CLOSERS}


@dataclass(eq=False)
class _Row:
    formula: Formula | None  # None where a subproof only brings in its eigenvariable
    reason: str
    cites: list["_Row | _Box"] = field(default_factory=list)
    eigenvariable: Term | None = None
    number: int = 0

    def text(self) -> str:
        words = [f"[{self.eigenvariable}]"] if self.eigenvariable else []
        return " ".join([*words, str(self.formula)] if self.formula else words)

    def latex(self) -> str:
        words = [rf"\boxed{{{latex.name(str(self.eigenvariable))}}}"] if self.eigenvariable else []
        return r"\; ".join([*words, latex.formula(self.formula)] if self.formula else words)


@dataclass(eq=False)
class _Box:
    items: list["_Row | _Box"] = field(default_factory=list)
    rows: dict[int, _Row] = field(default_factory=dict)  # by line

    def ends(self) -> tuple[_Row, _Row]:
        first, last = self.items[0], self.items[-1]
        assert isinstance(first, _Row) and isinstance(last, _Row)  # noqa: PT018
        return first, last


_Boxes = dict[int | None, _Box]  # by room; None is the outer one
_Layout = Generator[tuple[int, _Boxes], _Row, _Row]


def eigenvariable_names(lines: Sequence[Line]) -> dict[Term, Term]:
    """`a1`, `a2` and so on for the eigenvariables, in the order of their subproofs."""
    taken = {symbol.name for line in lines for symbol in functions_of(line.formula)}
    rules = [line.step.rule if line.step else "" for line in lines]
    own = [eigenvariable(n) for n, rule in enumerate(rules) if rule in ("arbitrary", "witness")]
    return dict(zip(own, map(App, fresh_names("a", taken)), strict=False))


class Fitch:
    def __init__(self, problem: Sequent, lines: Sequence[Line], root: int) -> None:
        self._lines = lines
        self._bricks = eigenvariable_names(lines)
        outer = _Box()
        for number, (name, formula) in enumerate(problem.premises):
            outer.rows[number] = _Row(formula, f"premise {_NUMBERED.sub('', name)}".rstrip())
            outer.items.append(outer.rows[number])
        self._last = self._lay_out(root, outer)
        self._last.formula = problem.conclusion
        self._rows = list(_flatten(outer))
        for number, (row, _, _) in enumerate(self._rows, 1):
            row.number = number

    def _rule(self, number: int) -> str:
        step = self._lines[number].step
        return step.rule if step else ""

    def _show(self, body: Formula) -> Formula:
        return readable(map_terms(body, self._bricks.get))

    def _lay_out(self, root: int, outer: _Box) -> _Row:
        """Runs `_place` with a stack of its own, since a proof may be long."""
        stack = [self._place(root, {None: outer})]
        row: _Row | None = None
        while stack:
            try:
                wanted = next(stack[-1]) if row is None else stack[-1].send(row)
                stack.append(self._place(*wanted))
                row = None
            except StopIteration as done:
                row = done.value
                stack.pop()
        assert row is not None
        return row

    def _place(self, number: int, boxes: _Boxes) -> _Layout:
        """Put a line into its room's box, after all that it cites, which it yields to get."""
        line = self._lines[number]
        home = boxes[line.scope[-1] if line.scope else None]
        if number in home.rows:
            return home.rows[number]
        assert line.step is not None
        cites, rooms = line.step.cites, _SUBPROOFS.get(line.step.rule, ())
        cited: list[_Row | _Box] = []
        for index, other in enumerate(cites):
            if index in rooms:
                cited += yield from self._subproof(other, cites[index + 1], boxes)
            elif index - 1 not in rooms:
                cited.append((yield other, boxes))
        row = home.rows[number] = _Row(self._show(line.formula), self._reason(number), cited)
        home.items += [*(item for item in cited if isinstance(item, _Box)), row]
        return row

    def _subproof(
        self, room: int, result: int, boxes: _Boxes
    ) -> Generator[tuple[int, _Boxes], _Row, list[_Row | _Box]]:
        door = self._lines[room]
        assert door.step is not None
        cited: list[_Row | _Box] = []
        for sealed in door.step.cites:
            cited.append((yield sealed, boxes))
        brick = self._bricks.get(eigenvariable(room))
        if door.formula == TRUE:
            first = _Row(None, "arbitrary", eigenvariable=brick)
        else:
            first = _Row(self._show(door.formula), "assumption", eigenvariable=brick)
        box = _Box([first], {room: first})
        last = yield result, {**boxes, room: box}
        if box.items[-1] is not last:
            box.items.append(
                _Row(self._show(self._lines[result].formula), _NAMES["reiteration"], [last])
            )
        return [*cited, box]

    def _reason(self, number: int) -> str:
        rule, body = self._rule(number), self._lines[number].formula
        if rule == "implies_intro" and isinstance(body, Implies) and body.right == FALSE:
            return "~ intro"
        return "~ elim" if rule == "implies_elim" and body == FALSE else _NAMES[rule]

    def text(self) -> str:
        lefts = [
            "│ " * depth + ("┌ " if opens else "") + row.text() for row, depth, opens in self._rows
        ]
        width, digits = min(60, max(map(len, lefts))), len(str(len(lefts)))
        return "\n".join(
            f"{row.number:{digits}}. {left:{width}}  {row.reason} {_citations(row)}".rstrip()
            for (row, _, _), left in zip(self._rows, lefts, strict=True)
        )

    def latex(self) -> str:
        rows = []
        for row, depth, opens in self._rows:
            sign, _, rest = row.reason.partition(" ")
            rule = f"${_SIGNS[sign]}$ {rest}" if sign in _SIGNS else latex.text(row.reason)
            reason = f"{rule} {_citations(row).replace('-', '--')}".rstrip()
            rows.append(
                latex.Row(row.number, row.latex(), reason, depth + 1 if opens else depth, opens)
            )
        return latex.document(rows)

    def graph(self) -> Graph:
        nodes, edges = [], []
        for row, _, _ in self._rows:
            role: Role = "goal" if row is self._last else "fact" if row.cites else "given"
            nodes.append(Node(str(row.number), f"{row.text()}\n{row.reason}", role))
            for item in row.cites:
                guest, source = item.ends() if isinstance(item, _Box) else (None, item)
                edges.append(Edge(str(source.number), str(row.number)))
                if guest is not None:
                    edges.append(Edge(str(guest.number), str(row.number), "discharged", True))
        return Graph(nodes, edges)


def _flatten(outer: _Box) -> Iterator[tuple[_Row, int, bool]]:
    """Each row, how many bars stand before it, and whether it opens a box."""
    stack = [(item, 0, False) for item in reversed(outer.items)]
    while stack:
        item, depth, first = stack.pop()
        if isinstance(item, _Row):
            yield item, depth - 1 if first else depth, first
        else:
            stack += [(inner, depth + 1, n == 0) for n, inner in enumerate(item.items)][::-1]


def _citations(row: _Row) -> str:
    spans = (item.ends() if isinstance(item, _Box) else (item,) for item in row.cites)
    return ", ".join("-".join(str(end.number) for end in span) for span in spans)
