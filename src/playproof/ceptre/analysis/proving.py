"""Can it ever happen? Each invariant is proved, violated by a play, or unknown for a reason.

The methods go from cheap to dear: a short search, reasoning about counts, the search again up to
its limits, and random plays. A counterexample counts only if the kernel replays it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from time import monotonic
from typing import Literal

from playproof.base.errors import InputError, LimitReached, PlayproofError
from playproof.base.stored import Json
from playproof.base.words import counted
from playproof.ceptre.analysis.exploration import walk_states
from playproof.ceptre.analysis.fuzzing import find_failure
from playproof.ceptre.analysis.general import GeneralSpace
from playproof.ceptre.analysis.refining import finer_nets
from playproof.ceptre.analysis.signatures import check_preservation
from playproof.ceptre.analysis.walks import Request, Walk
from playproof.ceptre.kernel import invariants, runs
from playproof.ceptre.kernel.abstraction import Net
from playproof.ceptre.kernel.grammars import derives
from playproof.ceptre.kernel.position import Position
from playproof.ceptre.kernel.program import Grammar, Invariant
from playproof.ceptre.kernel.terms import Facts
from playproof.ceptre.world import World
from playproof.proof.certificate import Certificate

DEFAULT_STATES = 1_000_000
DEFAULT_SECONDS = 30

_FIRST_STATES = 2000

Verdict = Literal["proved", "violated", "unknown"]


@dataclass
class Finding:
    """The answer for one invariant or signature."""

    name: str
    verdict: Verdict = "unknown"
    #: How it was proved or violated, or what was tried.
    reasons: list[str] = field(default_factory=list)
    moves: list[str] | None = None
    #: False if a rule leads out of it from some state, which need not be reachable.
    inductive: bool | None = None
    #: Linear invariants behind a proof. `[fact]` is the number of such facts.
    inequalities: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    #: None if the answer is unknown, or rests on Z3.
    certificate: Certificate | None = None

    def to_json(self) -> dict[str, Json]:
        shown = {key: value for key, value in vars(self).items() if key != "certificate"}
        return {key: value for key, value in shown.items() if value is not None}


@dataclass(frozen=True)
class Proof:
    """The result of `prove`. The verdict is the worst of the findings'."""

    verdict: Verdict
    findings: list[Finding]
    #: The shortest counterexample, or else every proof that `verify` can check.
    certificate: Certificate | None
    moves: list[str] | None

    def to_json(self) -> dict[str, Json]:
        result: dict[str, Json] = {"verdict": self.verdict}
        if self.moves is not None:
            result["moves"] = self.moves
        if known := [f.inductive for f in self.findings if f.inductive is not None]:
            result["inductive"] = all(known)
        return {**result, "invariants": [finding.to_json() for finding in self.findings]}


def prove(
    world: World,
    *,
    max_states: int = DEFAULT_STATES,
    seconds: float = DEFAULT_SECONDS,
    progress: Callable[[int], object] | None = None,
) -> Proof:
    """Decide the patterns given to `load` as `never`, or without any the program's invariants.

    Plays of every length count, with any use of `(quiesce)` and any readings of the sensors.
    """
    setting = world.setting
    own = len(setting.program.invariants)
    claims: list[Invariant | Grammar] = [*setting.invariants[own:]]
    claims = claims or [*setting.invariants, *setting.program.grammars]
    if not claims:
        raise PlayproofError("there is nothing to prove: add `#never PATTERN.`, or give --never")
    prover = _Prover(world, claims, max_states, monotonic() + seconds, progress)
    findings = prover.run()
    violated = [finding for finding in findings if finding.verdict == "violated"]
    if violated:
        first = min(violated, key=lambda finding: len(finding.moves or ()))
        return Proof("violated", findings, first.certificate, first.moves)
    certificate = invariants.certify(setting, prover.proofs) if prover.proofs else None
    proved = all(finding.verdict == "proved" for finding in findings)
    return Proof("proved" if proved else "unknown", findings, certificate, None)


class _Prover:
    def __init__(
        self,
        world: World,
        claims: list[Invariant | Grammar],
        states: int,
        deadline: float,
        progress: Callable[[int], object] | None,
    ) -> None:
        self._setting = world.setting
        self._claims = {claim.name: claim for claim in claims}
        self._findings = {name: Finding(name) for name in self._claims}
        self._states, self._deadline, self._progress = states, deadline, progress
        self.proofs: dict[str, invariants.Counts | int] = {}

    def _open(self) -> Iterator[Invariant | Grammar]:
        return (c for name, c in self._claims.items() if self._findings[name].verdict == "unknown")

    def _until(self, share: float) -> float:
        """A deadline that leaves time for the methods after this one."""
        return monotonic() + share * (self._deadline - monotonic())

    def run(self) -> list[Finding]:
        searchable = not self._setting.clauses.sensors
        if searchable:
            self._search(min(_FIRST_STATES, self._states), self._until(0.1), last=False)
        waiting = list(self._open())
        for done, claim in enumerate(waiting):
            share = 0.4 / (len(waiting) - done)
            try:
                if isinstance(claim, Grammar):
                    self._preserve(claim, share)
                else:
                    self._count(claim, share)
            except LimitReached as limit:
                self._findings[claim.name].reasons.append(str(limit))
        if searchable:
            self._search(self._states, self._until(0.7), last=True)
        self._play_at_random()
        return list(self._findings.values())

    def _search(self, states: int, deadline: float, *, last: bool) -> None:
        """Only the last search proves anything, as a proof by counts tells a designer more."""
        patterns = [claim for claim in self._open() if isinstance(claim, Invariant)]
        request = Request([p.pattern for p in patterns], True, states, deadline, 0, self._progress)
        if patterns:
            walk = walk_states(self._setting, request)
            for number, claim in enumerate(patterns):
                self._conclude(claim.name, walk, walk.hits.get(number), last)
        for grammar in [claim for claim in self._open() if isinstance(claim, Grammar)]:
            try:
                space = GeneralSpace(self._setting, request._replace(goals=()))
                walk = space.search(lambda at, g=grammar: not derives(g, at.facts))  # type: ignore[misc]
            except LimitReached as limit:
                self._findings[grammar.name].reasons += [str(limit)] * last
            else:
                self._conclude(grammar.name, walk, walk.hits.get(-1), last)

    def _conclude(self, name: str, walk: Walk, hit: int | None, last: bool) -> None:
        states = counted(len(walk.order) - walk.quiet, "state")
        if hit is not None:
            self._violated(name, *walk.path(hit), "by a shortest play")
        elif last and walk.limit:
            self._findings[name].reasons.append(
                f"no violation among the nearest states: {walk.limit}"
            )
        elif last:
            self._proved(name, len(walk.order), f"by visiting all {states}")

    def _violated(self, name: str, moves: list[str], end: Position, reason: str) -> None:
        finding = self._findings[name]
        finding.verdict, finding.moves, finding.reasons = "violated", moves, [reason]
        finding.certificate = runs.certify(end, moves, "violated", name)

    def _proved(self, name: str, proof: invariants.Counts | int | None, reason: str) -> None:
        finding = self._findings[name]
        finding.verdict, finding.reasons = "proved", [reason]
        if proof is not None:
            self.proofs[name] = proof
            finding.certificate = invariants.certify(self._setting, {name: proof})

    @cached_property
    def _net(self) -> Net:
        return Net(self._setting)

    def _count(self, claim: Invariant, share: float) -> None:
        from playproof.ceptre.analysis.covering import Coverer, show_inequalities

        finding = self._findings[claim.name]
        try:
            coverer = Coverer(self._net)
            deadline = self._until(share)  # only now, as SciPy is slow to load
            counts = coverer.prove(claim.pattern, deadline)
            if counts is None:
                finding.inductive = False
                finer = map(Coverer, finer_nets(self._setting, claim.pattern, deadline))
                counts = next(filter(None, (c.prove(claim.pattern, deadline) for c in finer)), None)
        except InputError:
            raise LimitReached("a call in the pattern fails for some values of its types") from None
        if counts is None:
            raise LimitReached(
                "counting facts cannot rule it out: that forgets growing numbers, priorities "
                "and `qui`"
            )
        finding.inductive = None
        finding.inequalities = show_inequalities(
            counts.inequalities, self._setting.program.signature
        )
        reason = "by " + counted(len(counts.inequalities), "linear invariant")
        reason += f" and {counted(len(counts.boxes), 'unreachable case')}" * bool(counts.boxes)
        trivial = "because no rule can make the facts that it needs"
        self._proved(claim.name, counts, reason if counts.inequalities or counts.boxes else trivial)

    def _preserve(self, grammar: Grammar, share: float) -> None:
        finding, start = self._findings[grammar.name], self._setting.start()
        if not derives(grammar, start.facts):
            self._violated(grammar.name, [], start, "at the start")
            return
        escape, vacuous = check_preservation(self._setting, grammar, self._until(share))
        finding.inductive = escape is None
        finding.warnings = [f"no derivable state lets `{rule}` fire" for rule in vacuous]
        if escape is None:
            self._proved(
                grammar.name, None, "inductive, as decided by Z3, which `verify` cannot check"
            )
            return
        state = self._setting.program.signature.show_facts(Facts.counted(escape[1].items()))
        finding.warnings.append(
            f"not inductive: `{escape[0]}` leads out of it from {{{', '.join(state)}}}"
        )

    def _play_at_random(self) -> None:
        waiting = [claim for claim in self._open() if isinstance(claim, Invariant)]
        for done, claim in enumerate(waiting):
            deadline = self._until(1 / (len(waiting) - done))
            failure = find_failure(self._setting, [claim], 300, 10_000, 0, deadline)
            if failure is None:
                self._findings[claim.name].reasons.append("random plays found no violation")
            else:
                finding = self._findings[claim.name]
                finding.verdict, finding.moves = "violated", failure.moves
                finding.certificate = failure.certificate
                finding.reasons = ["by a random play, shrunk; a shorter one may exist"]
