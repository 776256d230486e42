"""The reference's view of a play, in which each copy of a fact has a number."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playproof.ceptre.kernel.moves import Effect
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Rule
from playproof.ceptre.kernel.search import Match
from playproof.ceptre.kernel.terms import Fact
from playproof.ceptre.reference.derivations import SENSED, Derivation, Proof
from playproof.ceptre.reference.echo import ending_in_unit, show_fact
from playproof.proof.graph import quote

_QUI = Fact("qui")


class Instance(NamedTuple):
    """A match, with the number of the copy that each of its uses takes."""

    rule: Rule
    match: Match
    proof: Proof
    copies: tuple[int, ...]

    def order(self) -> list[int]:
        """Oldest facts first, and clauses in source order."""
        key, stack = [], list(reversed(self.proof))
        while stack:
            part = stack.pop()
            key.append(self.copies[part] if isinstance(part, int) else part.clause)
            stack += reversed(part.parts) if isinstance(part, Derivation) else ()
        return key


class Entry(NamedTuple):
    """One step. Its facts are numbers, each list in the order in which the reference prints it."""

    rule: str
    values: list[str]
    proof: str
    used: list[int]
    removed: list[int]
    added: list[int]


class Transcript:
    def __init__(self, setting: Setting) -> None:
        self._signature = setting.program.signature
        self._backwards = ending_in_unit(setting.program)
        self._facts: list[Fact] = []
        self._alive: dict[Fact, list[int]] = {}
        self._stage = self._add(Fact("stage", (setting.trace.stage,)))
        for fact in setting.trace.facts:
            self._add(fact)
        self._initial = len(self._facts)
        self._qui: int | None = None
        self.entries: list[Entry] = []

    def _add(self, fact: Fact) -> int:
        self._alive.setdefault(fact, []).append(len(self._facts))
        self._facts.append(fact)
        return len(self._facts) - 1

    def quiesce(self) -> int:
        if self._qui is None:
            self._qui = self._add(_QUI)
        return self._qui

    def instances(self, rule: Rule, match: Match, proof: Proof) -> Iterator[Instance]:
        """Each way to pick copies for a match, oldest first."""

        def longer(copies: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
            use, earlier = match.uses[len(copies)], zip(copies, match.uses, strict=False)
            taken = {n for n, other in earlier if other.claimed and use.claimed}
            return ((*copies, n) for n in self._alive[use.fact] if n not in taken)

        stack: list[Iterator[tuple[int, ...]]] = [iter([()])]
        while stack:
            if (copies := next(stack[-1], None)) is None:
                stack.pop()
            elif len(copies) == len(match.uses):
                yield Instance(rule, match, proof, copies)
            else:
                stack.append(longer(copies))

    def values(self, instance: Instance) -> list[str]:
        query = instance.rule.query
        pairs = zip(instance.match.values, query.variables[: query.shown], strict=False)
        return [self._signature.show(v, variable.type) for v, variable in pairs if v is not None]

    def enter(self, instance: Instance, effect: Effect) -> Entry:
        """The reference consumes a fact that is read, and makes a new copy."""
        rule, match, copies = instance.rule, instance.match, instance.copies
        parts = list(instance.proof)
        used = list(copies)
        linear = [(n, u) for n, u in zip(copies, match.uses, strict=True) if not u.fact.persistent]
        removed = [number for number, _ in linear]
        made = [use.fact for _, use in linear if not use.consumed] + effect.produced
        if rule.place.at in self._backwards:
            made.reverse()
        if rule.link:
            removed += (self._stage, self.quiesce())
            if rule.link.qui_after is not None:
                parts.insert(rule.link.qui_after, len(used))
                used.append(self.quiesce())
            parts.insert(0, len(used))
            used.append(self._stage)
            made += [Fact("stage", (rule.link.target,))] if rule.link.target else []
        for number in removed:
            self._alive[self._facts[number]].remove(number)
        for fact in effect.consumed[sum(use.consumed for use in match.uses) :]:  # by `every`
            removed.append(self._alive[fact].pop(0))
        added = [self._add(fact) for fact in made]
        if rule.link:
            self._qui, self._stage = None, added[-1] if rule.link.target else self._stage
        proof, order = _show_proof(parts, used)
        values = self.values(instance)
        self.entries.append(
            Entry(rule.name, values, proof, order, sorted(removed)[::-1], added[::-1])
        )
        return self.entries[-1]

    def _show(self, numbers: Sequence[int]) -> list[str]:
        return [show_fact(self._facts[number], self._signature) for number in numbers]

    def state(self) -> list[str]:
        return self._show(
            sorted((n for copies in self._alive.values() for n in copies), reverse=True)
        )

    def report(self) -> str:
        lines = "\n".join(
            f"let [{', '.join(f'x{n}' for n in e.added)}] = "
            f"{e.rule} {' '.join(e.values)} {e.proof};"
            for e in self.entries
        )
        return f"\n\nFinal state:\n{{{', '.join(self.state())}}}\n\nTrace: \n{lines}\n"

    def log(self, entry: Entry) -> str:
        return (
            f"--- STEP:    {entry.rule} {' '.join(entry.values)}\n"
            f"    REMOVED: {{{', '.join(self._show(entry.removed))}}}\n"
            f"    ADDED:   {{{', '.join(self._show(entry.added))}}}\n"
        )

    def latest(self) -> str:
        """The last step as JSON. To be asked before `qui` is added."""
        entry = self.entries[-1]
        members = {
            "command": {"rulename": entry.rule, "args": entry.values},
            "removed": [self._member(number) for number in entry.removed],
            "added": [self._member(number) for number in entry.added],
            "context": self.state(),
        }
        body = ",\n ".join(
            f'"{k}": {json.dumps(v, ensure_ascii=False)}' for k, v in members.items()
        )
        return f"{{{body}\n}}"

    def _member(self, number: int) -> dict[str, object]:
        fact, signature = self._facts[number], self._signature
        kinds = signature.argument_types(fact.predicate, len(fact.arguments), predicate=True)
        return {
            "varname": f"x{number}",
            "mode": "pers" if fact.persistent else "lin",
            "pred": fact.predicate,
            "args": list(map(signature.show, fact.arguments, kinds)),
        }

    def dot(self) -> str:
        def node(number: int) -> str:
            label = quote(self._show([number])[0])
            return f"x{number} [style=filled,fillcolor=skyblue,label={label}];\n"

        lines = ["digraph {\n", *map(node, reversed(range(self._initial)))]
        for step, entry in enumerate(self.entries):
            label = quote(f"{entry.rule}\n{' '.join(entry.values)}")
            lines.append(f"t{step} [shape=box,style=filled,fillcolor=green,label={label}];\n")
            lines += map(node, entry.added)
            lines += (f"x{number} -> t{step};\n" for number in entry.used)
            lines += (f"t{step} -> x{number};\n" for number in entry.added)
        return "".join(lines) + "}"


def _show_proof(parts: Sequence[Derivation | int], copies: Sequence[int]) -> tuple[str, list[int]]:
    """Nested pairs, as `[x1, [(ok []), []]]`, and the copies in the order of their mention."""
    pieces, order = [], []
    stack: list[str | int | Derivation] = [Derivation("", SENSED, list(parts))]
    while stack:
        part = stack.pop()
        if isinstance(part, str):
            pieces.append(part)
        elif isinstance(part, int):
            order.append(copies[part])
            pieces.append(f"x{copies[part]}")
        else:
            opening, closing = ("", "") if part.clause == SENSED else (f"({part.predicate} ", ")")
            pieces.append(opening)
            stack.append("[]" + "]" * len(part.parts) + closing)
            for inner in reversed(part.parts):
                stack += (", ", inner, "[")
    return "".join(pieces), order
