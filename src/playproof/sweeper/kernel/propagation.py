"""A checker for refutations in which each lemma follows by unit propagation (RUP).

A resolvent follows in this way from its parents, so a resolution proof is such a refutation.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from playproof.logic.errors import InvalidCertificate


class _Clauses:
    """Clauses with two watched literals each, and the literals that they force."""

    def __init__(self) -> None:
        self._watching: dict[int, list[list[int]]] = defaultdict(list)
        self._true: dict[int, None] = {}  # in order of assignment
        self.refuted = False

    def add(self, clause: Iterable[int]) -> None:
        rest = [literal for literal in dict.fromkeys(clause) if -literal not in self._true]
        if len(rest) > 1:
            self._watching[rest[0]].append(rest)
            self._watching[rest[1]].append(rest)
        elif not rest or self._conflicts(rest):
            self.refuted = True

    def implies(self, clause: Iterable[int]) -> bool:
        forced = len(self._true)
        found = self._conflicts([-literal for literal in clause])
        while len(self._true) > forced:
            self._true.popitem()
        return found

    def _conflicts(self, waiting: list[int]) -> bool:
        """Make literals true, with all that follows. True if that breaks a clause."""
        for literal in waiting:
            if -literal in self._true:
                return True
            if literal not in self._true:
                self._true[literal] = None
                watchers = self._watching[-literal]
                watchers[:] = [c for c in watchers if self._stays(c, -literal, waiting)]
        return False

    def _stays(self, clause: list[int], false: int, waiting: list[int]) -> bool:
        """Move a watch off a false literal. If it must stay, the other watch is forced."""
        other = clause[clause[0] == false]
        if other in self._true:
            return True
        for place in range(2, len(clause)):
            if -clause[place] not in self._true:
                clause[0], clause[1], clause[place] = other, clause[place], false
                self._watching[clause[1]].append(clause)
                return False
        waiting.append(other)
        return True


def check_refutation(clauses: Iterable[Sequence[int]], lemmas: Iterable[Sequence[int]]) -> None:
    """Raises InvalidCertificate unless the lemmas lead to a conflict."""
    known = _Clauses()
    for clause in clauses:
        known.add(clause)
    for number, lemma in enumerate(lemmas, 1):
        if known.refuted:
            return
        if 0 in lemma or not known.implies(lemma):
            raise InvalidCertificate(f"lemma {number} does not follow by unit propagation")
        known.add(lemma)
    if not known.refuted:
        raise InvalidCertificate("the lemmas do not reach a contradiction")
