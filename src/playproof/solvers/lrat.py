"""LRAT, to and from resolution steps. In these files clauses count from 1."""

from collections.abc import Iterable, Sequence

from playproof.base.clock import check_time
from playproof.base.errors import InvalidCertificate
from playproof.base.source import Source
from playproof.proof.resolution import Clause, Resolution, resolve
from playproof.solvers.drafts import Draft, in_order, is_tautology
from playproof.solvers.drup import Line, proof_lines, rat_error, read_drup, wrong
from playproof.solvers.rup import analyse, follow


def write_lrat(derivation: Draft) -> str:
    """One line per step: `id literals 0 parent parent 0`."""
    if not derivation.steps and frozenset() in derivation.clauses:
        # Checkers wait for a line that adds the empty clause, even where it is an input.
        return f"{derivation.inputs + 1} 0 {derivation.root() + 1} 0\n"
    lines = []
    for number, (left, right, _) in enumerate(derivation.steps, derivation.inputs):
        literals = in_order(derivation.clauses[number])
        lines.append(" ".join(map(str, (number + 1, *literals, 0, left + 1, right + 1, 0))) + "\n")
    return "".join(lines)


def read_proof(inputs: Sequence[Iterable[int]], source: Source) -> Draft:
    """The refutation in an LRAT or DRUP text. An LRAT line that is one mating stays that mating.

    Raises InputError for a malformed text or a RAT step, and InvalidCertificate for a wrong proof.
    """
    lines = list(proof_lines(source))
    additions = [line for line in lines if not line.deletes]
    if not additions or additions[0].numbers.count(0) == 1:
        return read_drup(inputs, lines, source)
    reader = _LratReader(Draft(inputs), source)
    for line in additions:
        reader.read(line)
    if frozenset() not in reader.derivation.clauses:
        raise InvalidCertificate(f"{source.name} never reaches the empty clause")
    return reader.derivation


class _LratReader:
    def __init__(self, derivation: Draft, source: Source) -> None:
        self.derivation = derivation
        self.source = source
        # None stands for a tautology that no step made. It is true, and never propagates.
        self.places: dict[int, int | None] = {n + 1: n for n in range(derivation.inputs)}

    def read(self, line: Line) -> None:
        check_time()
        name, *rest = line.numbers
        if name < 1 or rest.count(0) != 2:
            raise self.source.error(line.offset, "an LRAT line is `id literals 0 parents 0`")
        if name in self.places:
            raise wrong(self.source, line.offset, f"clause {name} exists already")
        middle = rest.index(0)
        claim, hints = frozenset(rest[:middle]), rest[middle + 1 : -1]
        for hint in hints:
            if hint < 0:
                raise rat_error(self.source, line.offset)
            if hint not in self.places:
                raise wrong(self.source, line.offset, f"clause {hint} does not exist yet")
        parents = [place for hint in hints if (place := self.places[hint]) is not None]
        place = self._mating(claim, parents)
        if place is None and not is_tautology(claim):
            place = self._chain(claim, parents)
            if place is None:
                raise wrong(
                    self.source, line.offset, f"clause {name} does not follow from its parents"
                )
        self.places[name] = place

    def _mating(self, claim: Clause, parents: list[int]) -> int | None:
        if len(parents) == len(set(parents)) == 2:
            left, right = (self.derivation.clauses[parent] for parent in parents)
            for pivot in left:
                if -pivot in right and resolve(left, right, pivot) == claim:
                    return self.derivation.add(Resolution(parents[0], parents[1], pivot))
        return None

    def _chain(self, claim: Clause, parents: list[int]) -> int | None:
        false, reasons = set(claim), dict[int, int]()
        for parent in parents:
            left = self.derivation.clauses[parent] - false
            if not left:
                return follow(
                    self.derivation, analyse(self.derivation.clauses, parent, reasons), int
                )
            if len(left) == 1 and -(literal := min(left)) not in false:
                false.add(-literal)
                reasons[literal] = parent
        return None
