"""Can it ever happen? Each invariant is proved, violated by a play, or unknown for a reason.

No method settles everything, and any may run for ever. So they take turns, each with a share of the
time that is left: first briefly, and then for longer. A counterexample counts only if the kernel
replays it, and a proof by counts only if the kernel checks it.
"""

from collections.abc import Callable
from time import monotonic

from playproof.base.budget import Budget, OutOfTime
from playproof.base.errors import InputError, LimitReached, PlayproofError
from playproof.base.words import counted
from playproof.ceptre.analysis.covering import show_inequality
from playproof.ceptre.analysis.exploration import walk_states
from playproof.ceptre.analysis.fuzzing import find_failure
from playproof.ceptre.analysis.general import GeneralSpace
from playproof.ceptre.analysis.induction.houdini import prove_by_induction
from playproof.ceptre.analysis.refining import NetProof, Refiner
from playproof.ceptre.analysis.signatures import check_preservation
from playproof.ceptre.analysis.verdicts import Evidence, Finding, Proof, certify
from playproof.ceptre.analysis.walks import Request, Walk
from playproof.ceptre.kernel import runs
from playproof.ceptre.kernel.exhaustion import MAX_POSITIONS
from playproof.ceptre.kernel.grammars import derives
from playproof.ceptre.kernel.position import QUIESCE, Position, Setting
from playproof.ceptre.kernel.program import Grammar, Invariant
from playproof.ceptre.kernel.terms import Facts
from playproof.ceptre.world import World

__all__ = ["DEFAULT_SECONDS", "DEFAULT_STATES", "Finding", "Proof", "prove"]

DEFAULT_STATES = 1_000_000
DEFAULT_SECONDS = 30

_FEW_STATES = 2000
_SOME_STATES = 50_000
_PLAYS = 300
_STEPS = 10_000  # of one random play
_UNCHECKED = "as decided by Z3, which `verify` cannot check"


def prove(
    world: World,
    *,
    max_states: int = DEFAULT_STATES,
    seconds: float = DEFAULT_SECONDS,
    progress: Callable[[int], object] | None = None,
) -> Proof:
    """Decide the patterns given to `load` as `never`, or without any the program's invariants.

    Plays of every length count, with any use of `(quiesce)` and any readings of the sensors. No
    search visits more than `max_states` states, and all methods together take at most `seconds`.
    `progress` is called now and then with the number of states newly visited.
    """
    setting = world.setting
    setting.require_typed_start()
    given = setting.invariants[len(setting.program.invariants) :]
    claims: list[Invariant | Grammar] = [*given] or [*setting.invariants, *setting.program.grammars]
    if not claims:
        raise PlayproofError("there is nothing to prove: add `#never PATTERN.`, or give --never")
    questions = [_Question(claim) for claim in claims]
    with Budget(seconds) as budget:
        _Prover(setting, questions, budget, progress).run(max_states)
    findings = [question.conclude(setting) for question in questions]
    if violated := [finding for finding in findings if finding.verdict == "violated"]:
        first = min(violated, key=lambda finding: len(finding.moves or ()))
        return Proof("violated", findings, first.certificate, first.moves)
    proofs = [(each.claim, each.evidence) for each in questions if each.evidence is not None]
    certificate = certify(setting, proofs) if proofs else None
    proved = all(finding.verdict == "proved" for finding in findings)
    return Proof("proved" if proved else "unknown", findings, certificate, None)


class _Question:
    """One invariant, and what has been learnt about it."""

    def __init__(self, claim: Invariant | Grammar) -> None:
        self.claim = claim
        self.finding = Finding(claim.name)
        self.evidence: Evidence | None = None
        #: By method, what its furthest attempt did.
        self.tried: dict[str, str] = {}
        #: The methods that more time would not help.
        self.exhausted: set[str] = set()
        self.states = 0
        self.plays = 0

    def proved(self, evidence: Evidence | None, reason: str) -> None:
        self.finding.verdict, self.finding.reasons, self.evidence = "proved", [reason], evidence

    def violated(self, moves: list[str], end: Position, reason: str) -> None:
        claim, finding = self.claim, self.finding
        if isinstance(claim, Invariant) and end.witness(claim.pattern) is None:
            raise AssertionError(f"the play that was found does not violate `{claim.name}`")
        finding.verdict, finding.moves, finding.reasons = "violated", moves, [reason]
        finding.certificate, self.evidence = runs.certify(end, moves, "violated", claim.name), None
        steps = sum(move != QUIESCE and not move.startswith("? ") for move in moves)
        if (limit := end.setting.trace.limit) is not None and steps > limit:
            finding.warnings.append(
                f"`run` stops before that, at the `#trace`'s limit of {limit:,}"
            )

    def conclude(self, setting: Setting) -> Finding:
        if self.finding.verdict == "unknown":
            self.finding.reasons = [*self.tried.values()] or ["there was no time to try anything"]
        if self.evidence is not None:
            self.finding.certificate = certify(setting, [(self.claim, self.evidence)])
        return self.finding


class _Prover:
    def __init__(
        self,
        setting: Setting,
        questions: list[_Question],
        budget: Budget,
        progress: Callable[[int], object] | None,
    ) -> None:
        self._setting = setting
        self._questions = questions
        self._budget = budget
        self._progress = progress
        self._refiner = Refiner(setting)

    def _open(self) -> list[_Question]:
        return [each for each in self._questions if each.finding.verdict == "unknown"]

    def run(self, states: int) -> None:
        self._search(min(states, _FEW_STATES), 0.1)
        # Counts explain a proof and are quick to check, so they get a moment even after a search.
        searched = [each for each in self._questions if isinstance(each.evidence, int)]
        with Budget(1):
            self._share("counts", self._reason, 0.5, searched)
        self._share("counts", self._reason, 0.25, self._open())
        # A search gives a certificate and Z3 does not, so the search goes first.
        self._search(min(states, _SOME_STATES), 0.25)
        self._share("induction", self._induct, 0.5, self._open())
        self._share("plays", self._play, 0.15, self._open())
        self._share("counts", self._reason, 0.35, self._open())
        self._search(states, 0.6)
        self._share("induction", self._induct, 0.7, self._open())
        self._share("plays", self._play, 1, self._open())

    def _share(
        self, method: str, attempt: Callable[[_Question], str], share: float, among: list[_Question]
    ) -> None:
        """Give a share of the time to a method. What one question leaves, the next may use.

        An attempt returns what it did, and has then done all that it can.
        """
        among = [question for question in among if method not in question.exhausted]
        with Budget(share * self._budget.left()) as turn:
            for done, question in enumerate(among):
                if turn.left() <= 0:
                    return
                try:
                    with Budget(turn.left() / (len(among) - done)):
                        outcome = attempt(question)
                except OutOfTime:
                    outcome = self._cut_short(method, question)
                except LimitReached as limit:
                    outcome = str(limit)
                    question.exhausted.add(method)
                else:
                    question.exhausted.add(method)
                if outcome:
                    question.tried[method] = outcome

    def _cut_short(self, method: str, question: _Question) -> str:
        if method == "plays":
            return _plays(question.plays) if question.plays else "no random play ended in time"
        if method == "counts" and isinstance(question.claim, Invariant):
            nets = len(self._refiner.tried.get(question.claim.pattern, ()))
            return f"counting facts ran out of time, after {counted(nets, 'net')}"
        return "induction with Z3 ran out of time"

    # Searching

    def _search(self, states: int, share: float) -> None:
        waiting = [each for each in self._open() if each.states < states]
        patterns = {
            each: each.claim.pattern for each in waiting if isinstance(each.claim, Invariant)
        }
        groups = [[each] for each in waiting if each not in patterns] + [[*patterns]] * bool(
            patterns
        )
        for group in groups:
            if self._setting.clauses.sensors:
                for question in group:
                    question.tried["search"] = "the states cannot be listed, as there are sensors"
            elif self._budget.left() > 0:
                try:
                    with Budget(share * self._budget.left() / len(groups)) as turn:
                        goals = [patterns[each] for each in group if each in patterns]
                        request = Request(
                            goals, True, states, monotonic() + turn.left() * 0.9, 0, self._progress
                        )
                        walk = self._walk(group[0].claim, request)
                except LimitReached as limit:
                    for question in group:
                        stopped = (
                            "ran out of time"
                            if isinstance(limit, OutOfTime)
                            else f"stopped: {limit}"
                        )
                        question.tried.setdefault("search", f"the search of the states {stopped}")
                else:
                    for number, question in enumerate(group):
                        self._learn(question, walk, walk.hits.get(number if goals else -1), states)

    def _walk(self, claim: Invariant | Grammar, request: Request) -> Walk:
        if isinstance(claim, Invariant):
            walk: Walk = walk_states(self._setting, request)
            return walk
        space = GeneralSpace(self._setting, request)
        return space.search(lambda position: not derives(claim, position.facts))

    def _learn(self, question: _Question, walk: Walk, hit: int | None, most: int) -> None:
        positions = len(walk.order)
        states = counted(positions - walk.quiet, "state")
        if hit is not None:
            question.violated(*walk.path(hit), "by a shortest play")
        elif not walk.limit and positions <= MAX_POSITIONS:
            question.proved(positions, f"by visiting all {states}")
        elif not walk.limit:
            question.proved(None, f"by visiting all {states}, too many for `verify` to check")
        elif positions > question.states:
            question.states = min(positions, most)
            question.tried["search"] = f"a search met no violation before {walk.limit}"
            if positions <= most:
                question.tried["search"] += f", when it had found {states}"

    # Reasoning

    def _reason(self, question: _Question) -> str:
        if isinstance(question.claim, Grammar):
            return self._preserve(question, question.claim)
        try:
            found = self._refiner.prove(question.claim.pattern)
        except InputError:
            return "counting facts met a calculation that fails for some values"
        if isinstance(found, NetProof):
            signature = self._setting.program.signature
            inequalities, boxes = found.counts
            question.finding.inequalities = [show_inequality(i, signature) for i in inequalities]
            question.proved(found, _by_counts(len(inequalities), len(boxes)))
            return ""
        nets = counted(len(self._refiner.tried[question.claim.pattern]), "net")
        if not found.reaches:
            return f"counting facts needs too many cases, after {nets}"
        if question.finding.verdict == "unknown":
            question.finding.inductive = False
        return (
            f"counting facts cannot rule it out, after {nets}: a net allows more than the rules do"
        )

    def _preserve(self, question: _Question, grammar: Grammar) -> str:
        finding, start = question.finding, self._setting.start()
        if not derives(grammar, start.facts):
            question.violated([], start, "at the start")
            return ""
        escape, vacuous = check_preservation(self._setting, grammar)
        finding.inductive = escape is None
        finding.warnings = [f"no derivable state lets `{rule}` fire" for rule in vacuous]
        if escape is None:
            if finding.verdict == "unknown":  # a proof by search is better, as it can be checked
                question.proved(None, f"inductive, {_UNCHECKED}")
            return ""
        state = self._setting.program.signature.show_facts(Facts.counted(escape[1].items()))
        finding.warnings.append(
            f"not inductive: `{escape[0]}` leads out of it from {{{', '.join(state)}}}"
        )
        return "Z3 found that it is not inductive"

    def _induct(self, question: _Question) -> str:
        if isinstance(question.claim, Grammar):
            return ""
        found = prove_by_induction(self._setting, question.claim.pattern)
        if found.escape is not None:
            return f"induction with Z3 could not show that `{found.escape}` keeps it"
        question.finding.inductive, question.finding.inequalities = None, list(found.equations)
        question.proved(None, f"by induction, {_UNCHECKED}")
        return ""

    def _play(self, question: _Question) -> str:
        if isinstance(question.claim, Grammar):
            return ""

        def played(plays: int) -> None:
            question.plays += plays

        turn, wanted = Budget(None), _PLAYS - question.plays
        seed = question.plays  # a second turn makes other plays
        failure = find_failure(
            self._setting, [question.claim], wanted, _STEPS, seed, monotonic() + turn.left(), played
        )
        if failure is None:
            if question.plays < _PLAYS:
                raise OutOfTime
            return _plays(question.plays)
        finding = question.finding
        finding.verdict, finding.moves = "violated", failure.moves
        finding.certificate = failure.certificate
        finding.reasons = ["by a random play, shrunk; a shorter one may exist"]
        return ""


def _plays(count: int) -> str:
    return f"{counted(count, 'random play')} of up to {_STEPS:,} steps found no violation"


def _by_counts(inequalities: int, boxes: int) -> str:
    parts = [counted(inequalities, "linear invariant")] if inequalities else []
    parts += [counted(boxes, "unreachable case")] if boxes else []
    return (
        f"by {' and '.join(parts)}" if parts else "because no rule can make the facts that it needs"
    )
