"""Normal forms modulo associativity and commutativity, reached one use of a law at a time."""

from collections.abc import Container
from typing import NamedTuple

from playproof.logic.terms import App, Path, Term


class Change(NamedTuple):
    """One use of one of the two laws."""

    path: Path
    old: Term
    new: Term


def reordered(term: Term, symbols: Container[str], path: Path, changes: list[Change]) -> Term:
    """The term with each run of these binary symbols nested to the right, and sorted.

    The term stands at `path`. The changes that lead to the result are appended to `changes`.
    """
    if not isinstance(term, App):
        return term
    args = [reordered(arg, symbols, (*path, n), changes) for n, arg in enumerate(term.args)]
    if term.symbol not in symbols or len(args) != 2:
        return App(term.symbol, tuple(args))
    return _Run(term.symbol, changes).merged(args[0], args[1], path)


class _Run(NamedTuple):
    symbol: str
    changes: list[Change]

    def merged(self, left: Term, right: Term, path: Path) -> Term:
        """The normal form of two normal forms side by side."""
        if parts := self._parts(left):
            first, rest = parts
            self._change(path, self._of(left, right), self._of(first, self._of(rest, right)))
            return self.merged(first, self.merged(rest, right, (*path, 1)), path)
        parts = self._parts(right)
        if repr(left) <= repr(parts[0] if parts else right):
            return self._of(left, right)
        if parts is None:
            self._change(path, self._of(left, right), self._of(right, left))
            return self._of(right, left)
        first, rest = parts
        pair, turned = self._of(left, first), self._of(first, left)
        self._change(path, self._of(left, right), self._of(pair, rest))
        self._change((*path, 0), pair, turned)
        self._change(path, self._of(turned, rest), self._of(first, self._of(left, rest)))
        return self._of(first, self.merged(left, rest, (*path, 1)))

    def _parts(self, term: Term) -> tuple[Term, ...] | None:
        is_run = isinstance(term, App) and (term.symbol, len(term.args)) == (self.symbol, 2)
        return term.args if is_run and isinstance(term, App) else None

    def _of(self, left: Term, right: Term) -> Term:
        return App(self.symbol, (left, right))

    def _change(self, path: Path, old: Term, new: Term) -> None:
        self.changes.append(Change(path, old, new))
