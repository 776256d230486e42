"""Matching, places and depths: what searches and readers ask of terms, and checkers do not."""

from collections.abc import Iterable, Iterator

from playproof.logic.formulas import Atom, Formula, children
from playproof.logic.terms import App, Path, Substitution, Term, Var, same_symbol


def match(
    patterns: Iterable[Term], terms: Iterable[Term], bound: Substitution
) -> dict[str, Term] | None:
    """The extension of `bound` that turns each pattern into its term, if there is one."""
    found = dict(bound)
    pairs = list(zip(patterns, terms, strict=True))
    while pairs:
        pattern, term = pairs.pop()
        if isinstance(pattern, Var):
            if found.setdefault(pattern.name, term) != term:
                return None
        elif same_symbol(pattern, term):
            assert isinstance(term, App)
            pairs.extend(zip(pattern.args, term.args, strict=True))
        else:
            return None
    return found


def positions(args: tuple[Term, ...]) -> Iterator[tuple[Path, Term]]:
    """Every term in a list of arguments with its path, in reading order."""
    stack: list[tuple[Path, Term]] = [((i,), arg) for i, arg in enumerate(args)]
    stack.reverse()
    while stack:
        path, term = stack.pop()
        yield path, term
        if isinstance(term, App):
            stack.extend([((*path, i), arg) for i, arg in enumerate(term.args)][::-1])


def height(terms: Iterable[Term]) -> int:
    """How deep the deepest of the terms nests. A constant or a variable counts 1."""
    level, levels = list(terms), 0
    while level:
        level = [arg for term in level if isinstance(term, App) for arg in term.args]
        levels += 1
    return levels


def depth_of(formula: Formula) -> int:
    """How deep connectives, quantifiers and terms nest."""
    deepest, stack = 0, [(formula, 1)]
    while stack:
        part, depth = stack.pop()
        deepest = max(deepest, depth + (height(part.args) if isinstance(part, Atom) else 0))
        stack.extend((child, depth + 1) for child in children(part))
    return deepest
