"""A parser that goes on after a fault, so that one pass finds the faults of all items.

It steps in only once it has reported an error, so a valid text gets the kernel's own trees.
"""

from typing import NoReturn

from playproof.ceptre.kernel.parser import Parser
from playproof.ceptre.kernel.syntax import Node


class _Unparsable(Exception):
    """The item cannot be parsed. The reason has been reported."""


class RecoveringParser(Parser):
    def items(self, opener: Node | None = None) -> list[Node]:
        items: list[Node] = []
        while not self._accept("}" if opener else "end"):
            if opener and self._at_top_level():
                self._report.error(opener, "open block")
                break
            start = self._next
            try:
                items += self._item(in_block=opener is not None)
            except _Unparsable:
                self._skip_item(start, in_block=opener is not None)
        return items

    def _at_top_level(self) -> bool:
        return self._peek().kind in ("directive", "end") or self._at_block()

    def _fail(self, **details: object) -> NoReturn:
        token = self._peek()
        if token.kind not in ("stray", "unclosed"):  # the lexer has reported those
            self._report.error(token, "unexpected", token=token, **details)
        raise _Unparsable

    def _skip_item(self, start: int, *, in_block: bool) -> None:
        name = start + 1 if self._tokens[start].kind == "context" else start
        self._report.faulty_names.add(self._tokens[name].text)
        self._next, depth = start, 0
        while (token := self._peek()).kind != "end":
            closes_block = token.kind == "}" and in_block and depth == 0
            if self._next > start and (closes_block or self._at_top_level()):
                return
            self._next += 1
            if token.kind == "{":
                depth += 1
            elif token.kind == "}":
                depth = max(0, depth - 1)
            elif token.kind in (".", "unclosed"):
                return

    def _labelled(self) -> Node:
        start = self._next
        item = super()._labelled()
        runs_on = item.kind == ":" and self._peek().kind in (":", "directive")
        if runs_on and self._end_at_line_break(start):
            return self._labelled()
        return item

    def _end_at_line_break(self, start: int) -> bool:
        """Two items have run together. Report it, and put the period where it belongs."""
        cut, text = self._next, self._report.source.text
        while cut > start and "\n" not in text[self._tokens[cut - 1].end : self._tokens[cut].at]:
            cut -= 1
        if cut == start:
            return False
        end = self._missing_period(cut)
        self._tokens.insert(cut, Node(".", ".", end, end))
        self._pair_parentheses()
        self._next = start
        return True

    def _end_item(self) -> None:
        if self._peek().kind == "}" or self._at_top_level():
            self._missing_period(self._next)
        else:
            super()._end_item()

    def _missing_period(self, before: int) -> int:
        end = self._tokens[before - 1].end
        self._report.error(Node(".", "", end, end + 1), "missing period")
        return end
