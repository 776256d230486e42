"""A program's faults and its outline, for the editor."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from hashlib import sha256
from itertools import islice, product
from math import prod
from typing import NamedTuple

from playproof.base.errors import InputError, PlayproofError
from playproof.base.source import Source
from playproof.base.stored import Json
from playproof.ceptre.editing.document import Document
from playproof.ceptre.frontend.appearance import describe
from playproof.ceptre.frontend.checking import check_program
from playproof.ceptre.kernel.check import check_pattern
from playproof.ceptre.kernel.parts import all_conclusions, all_premises
from playproof.ceptre.kernel.players import player_names
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Atom, Program
from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.world import World
from playproof.server.workers.remarks import remarks

_SUGGESTED = 12
_SPELT_OUT = 6  # instances of one predicate that are suggested one by one


class Draft(NamedTuple):
    """A program's text, the `#trace` to start from, and further patterns that must not match."""

    source: str
    name: str = "program.cep"
    trace: int = 1
    never: tuple[str, ...] = ()

    def world(self) -> World:
        return _world(self)


@lru_cache(maxsize=8)  # what is remembered about a world, such as its solution, goes by identity
def _world(draft: Draft) -> World:
    return World(Setting(_checked(draft.source, draft.name), draft.trace, None, draft.never))


@lru_cache(maxsize=8)
def _checked(source: str, name: str) -> Program:
    return check_program(Source(source, name))


@contextmanager
def naming_patterns(draft: Draft) -> Iterator[None]:
    """The library names a faulty pattern by its flag, which means nothing on a page."""
    try:
        yield
    except InputError as error:
        first = error.diagnostics[0]
        if first.file == draft.name:
            raise
        hint = f"; {first.hint}" if first.hint else ""
        raise PlayproofError(f"in `{first.text.strip()}`: {first.message}{hint}") from None


def checked_world(draft: Draft) -> World:
    """The world, or a plain word on which of the draft's patterns is at fault."""
    with naming_patterns(draft):
        return draft.world()


def misfits(draft: Draft) -> list[str]:
    """The draft's `never` patterns that its rules do not allow, as after a name has changed."""
    program, found = _checked(draft.source, draft.name), []
    for pattern in draft.never:
        try:
            check_pattern(program, pattern)
        except InputError:
            found.append(pattern)
    return found


@lru_cache(maxsize=2)  # completion and the mouse ask about the text that was just checked
def document_of(draft: Draft) -> Document:
    """The draft's text as an editor knows it."""
    return Document(Source(draft.source, draft.name))


def check(draft: Draft) -> dict[str, Json]:
    """`outline` is None while there are errors, but `names` still has what could be read."""
    document = document_of(draft)
    return {
        "diagnostics": remarks(document.diagnostics),
        "names": list(_names(document.signature, document.source)),
        "outline": None if document.program is None else _outline(document.program),
    }


def _names(signature: Signature, source: Source) -> Iterator[dict[str, Json]]:
    for table in (signature.types, signature.constructors, signature.predicates):
        for name, kind, arguments, result, at in table.values():
            detail = " ".join((*arguments, ":", result or kind))
            yield {"name": name, "kind": kind, "detail": detail, "line": source.locate(at)[0]}


def _outline(program: Program) -> dict[str, Json]:
    invariants = [{"name": i.name, "pattern": i.pattern.text} for i in program.invariants]
    return {
        "stages": list(program.stages),
        "contexts": list(program.contexts),
        "interactive": sorted(program.interactive),
        "strategies": list(program.strategies),
        "traces": [trace.stage for trace in program.traces],
        "invariants": [*invariants, *({"name": g.name, "pattern": None} for g in program.grammars)],
        "players": player_names(program) if program.has_by or program.interactive else [],
        "has_payoffs": bool(program.payoffs),
        "sweeps": list(islice(_likely_sweeps(program), _SUGGESTED)),
        "digest": digest(program.source.text),
        "outcomes": _likely_outcomes(program),
    }


def digest(text: str) -> str:
    """A short stand-in for a program's text, to tell whether it has changed."""
    return sha256(text.encode()).hexdigest()


def _likely_sweeps(program: Program) -> Iterator[str]:
    """A few values around each starting fact that ends in a number and is not on the board."""
    drawn = {tile["predicate"] for tile in describe(program)["tiles"]}
    for fact in dict.fromkeys(program.traces[0].facts if program.traces else ()):
        if fact.predicate in drawn or not fact.arguments:
            continue
        *others, last = fact.arguments
        if isinstance(last, int) and last >= 0:
            kinds = program.signature.predicates[fact.predicate].arguments
            start = program.signature.show_all(fact.predicate, others, kinds)
            yield f"N in {max(last - 3, 0)}..{last + 3}: {start} N"


def _likely_outcomes(program: Program) -> list[str]:
    """Facts that the last links of a play make, and then facts that nothing takes away."""
    with_exits = {rule.stage for rule in program.rules if rule.link}
    premises = (premise for rule in program.rules for premise in all_premises(rule))
    spent = {p.predicate for p in premises if isinstance(p, Atom) and not p.mark}
    closing: list[str] = []
    lasting: list[str] = []
    for rule in program.rules:
        for part in all_conclusions(rule):
            if isinstance(part, Atom) and part.predicate not in spent:
                last = rule.link is not None and rule.link.target not in with_exits
                (closing if last else lasting).append(part.predicate)
    patterns = (
        pattern
        for predicate in dict.fromkeys((*closing, *lasting))
        for pattern in _instances(program.signature, predicate)
    )
    return list(patterns)[:_SUGGESTED]


def _instances(signature: Signature, predicate: str) -> list[str]:
    kinds = signature.predicates[predicate].arguments
    # A type's members are counted first, since listing its values can take long.
    small = all(
        len(members := signature.members(kind)) <= _SPELT_OUT
        and not any(member.arguments for member in members)
        for kind in kinds
    )
    ranges = [signature.values(kind) or () for kind in kinds] if small else [()]
    if not 1 <= prod(map(len, ranges)) <= _SPELT_OUT:
        return [predicate + " _" * len(kinds)]
    return [signature.show_all(predicate, row, kinds) for row in product(*ranges)]
