"""Errors met while grounding. It tries values that no play may reach, so each has a condition."""

from playproof.base.errors import InputError
from playproof.bridges.rules.gates import Gates


class Faults:
    """Collects errors under some conditions. Those made by `given` share one collection."""

    def __init__(self, gates: Gates) -> None:
        self._gates = gates
        self._conditions: tuple[int, ...] = ()
        self._found: dict[str, tuple[InputError, list[int]]] = {}

    def given(self, *conditions: int) -> "Faults":
        narrower = Faults(self._gates)
        narrower._conditions, narrower._found = (*self._conditions, *conditions), self._found
        return narrower

    def add(self, error: InputError) -> None:
        _, occasions = self._found.setdefault(str(error), (error, []))
        occasions.append(self._gates.all_of(self._conditions))

    def can_occur(self) -> bool:
        """Whether some play meets the conditions."""
        return self._gates.satisfiable(self._gates.all_of(self._conditions))

    def raise_real(self) -> None:
        """Raise the first error that some play runs into."""
        for error, occasions in self._found.values():
            if self._gates.satisfiable(self._gates.any_of(occasions)):
                raise error
