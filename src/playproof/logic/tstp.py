"""The steps of a TSTP refutation, with what each one cites. Nothing here checks an inference."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from playproof.base.errors import Diagnostic, InputError
from playproof.base.source import Source
from playproof.logic.clauses import Clause, as_clause
from playproof.logic.formulas import FALSE, Formula
from playproof.logic.tptp_syntax import Annotated, TptpParser, entry_name


class Inference(NamedTuple):
    """A rule, and the names of the premises that it takes beside the clause at hand."""

    rule: str
    premises: tuple[str, ...]


class TstpStep(NamedTuple):
    """One formula of a proof.

    E nests inferences, each on the result of the last. `inferences` lists them from the innermost,
    which works on the first of the `parents`.
    """

    name: str
    formula: Formula
    clause: Clause | None  #: None if it is no clause, or is the conjecture and so not asserted
    parents: tuple[str, ...]
    inferences: tuple[Inference, ...]
    introduced: bool  #: whether the prover made it up, as it does a definition
    at: int


class Refutation:
    """The steps that `$false` needs, each after its parents, whatever their order in the file."""

    def __init__(self, source: Source) -> None:
        self._parser = _ProofParser(source)
        entries: dict[str, Annotated] = {}
        for entry in self._parser.entries():
            if isinstance(entry, Annotated):
                first = entries.setdefault(entry.name, entry)
                if first.formula != entry.formula:
                    raise self._parser.error(f"two steps are named {entry.name}", at=entry.at)
        ends = [
            e for e in entries.values() if e.role != "conjecture" and as_clause(e.formula) == ()
        ]
        if not ends:
            raise source.error(0, "this is not a refutation: it does not reach `$false`")
        needed, waiting = dict[str, TstpStep](), [ends[0].name]
        while waiting:
            if (name := waiting.pop()) not in needed:
                needed[name] = step = _step(entries[name])
                for parent in step.parents:
                    if parent not in entries:
                        raise self.error(step, f"cites {parent}, which is not in this file")
                waiting += step.parents
        self.steps = {name: needed[name] for name in self._in_order(needed)}

    def _in_order(self, steps: dict[str, TstpStep]) -> list[str]:
        as_written = sorted(steps.values(), key=lambda step: step.at)
        try:
            return list(TopologicalSorter({s.name: s.parents for s in as_written}).static_order())
        except CycleError as error:
            raise self.error(steps[error.args[1][0]], "rests on itself") from None

    def error(self, step: TstpStep, fault: str, hint: str = "") -> InputError:
        return self._parser.error(f"the step {step.name} {fault}", at=step.at, hint=hint)

    def warning(self, step: TstpStep, remark: str) -> Diagnostic:
        return self.error(step, remark).diagnostics[0]._replace(severity="warning")


class _ProofParser(TptpParser):
    def _atom(self, depth: int) -> Formula:
        """An answer literal only carries a witness along, so it counts as false."""
        if not self.accept("$answer"):
            return super()._atom(depth)
        self.expect("(")
        self.separated(lambda: self._term(depth + 1), ")")
        return FALSE


def _step(entry: Annotated) -> TstpStep:
    words = entry.annotation
    clause = None if entry.role == "conjecture" else as_clause(entry.formula)
    parents, inferences = list[str](), list[Inference]()
    for rule, names in _citations(words):
        # The innermost rule's first name is the clause at hand.
        inferences.append(Inference(rule, tuple(names if parents else names[1:])))
        parents += names
    introduced = words[:1] == ["introduced"]
    cited = tuple(dict.fromkeys(parents))
    return TstpStep(
        entry.name, entry.formula, clause, cited, tuple(inferences), introduced, entry.at
    )


def _citations(words: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each `inference(rule, details, parents)` from the innermost, with the parents it names."""
    if words and words[0] not in ("[", "unknown") and words[1:2] in ([], [","]):
        yield "copy", [entry_name(words[0])]
    rules: list[tuple[str, list[str], int]] = []  # those that are open, each with its depth
    commas: list[int] = []  # for each open bracket, how many commas it has had
    for index, word in enumerate(words):
        if word in ("(", "["):
            commas.append(0)
            if words[index - 1 : index + 1] == ["inference", "("]:
                rules.append((words[index + 1], [], len(commas)))
        elif word in (")", "]"):
            if rules and rules[-1][2] == len(commas):
                yield rules.pop()[:2]
            commas.pop()
        elif word == ",":
            if not commas:
                return
            commas[-1] += 1
        elif rules and words[index - 1] in ("[", ",") and words[index + 1] != "(":
            among_parents = len(commas) == rules[-1][2] + 1 and commas[-2] == 2
            if among_parents:
                rules[-1][1].append(entry_name(word))
