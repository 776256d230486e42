"""Can it ever happen? Each invariant is proved, violated by a play, or unknown for a reason.

No method settles everything, and any may run for ever. So they take turns, each with a share of the
time that is left: first briefly, and then for longer. A counterexample counts only if the kernel
replays it, and a proof by counts only if the kernel checks it.
"""

from collections.abc import Callable

from playproof.base.budget import Budget, OutOfTime
from playproof.base.errors import InputError, LimitReached, PlayproofError
from playproof.base.words import counted
from playproof.ceptre.analysis.covering import show_inequality
from playproof.ceptre.analysis.fuzzing import find_failure
from playproof.ceptre.analysis.induction.houdini import prove_by_induction
from playproof.ceptre.analysis.questions import Question, search_patterns, search_signature
from playproof.ceptre.analysis.refining import NetProof, Refiner
from playproof.ceptre.analysis.signatures import check_preservation
from playproof.ceptre.analysis.verdicts import Proof, certify
from playproof.ceptre.frontend.checking import require_typed_start
from playproof.ceptre.kernel.grammars import derives
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Grammar, Invariant
from playproof.ceptre.kernel.terms import Facts
from playproof.ceptre.world import World

DEFAULT_STATES = 1_000_000
DEFAULT_SECONDS = 30

_FEW_STATES = 2000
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
    require_typed_start(setting)
    given = setting.invariants[len(setting.program.invariants) :]
    claims: list[Invariant | Grammar] = [*given] or [*setting.invariants, *setting.program.grammars]
    if not claims:
        raise PlayproofError("there is nothing to prove: add `#never PATTERN.`, or give --never")
    questions = [Question(setting, claim) for claim in claims]
    with Budget(seconds) as budget:
        _Prover(setting, questions, budget, progress).run(max_states)
    findings = [question.conclude() for question in questions]
    if violated := [finding for finding in findings if finding.verdict == "violated"]:
        first = min(violated, key=lambda finding: len(finding.moves or ()))
        return Proof("violated", findings, first.certificate, first.moves)
    proofs = [(each.claim, each.evidence) for each in questions if each.evidence is not None]
    certificate = certify(setting, proofs) if proofs else None
    proved = all(finding.verdict == "proved" for finding in findings)
    return Proof("proved" if proved else "unknown", findings, certificate, None)


class _Prover:
    def __init__(
        self,
        setting: Setting,
        questions: list[Question],
        budget: Budget,
        progress: Callable[[int], object] | None,
    ) -> None:
        self._setting = setting
        self._questions = questions
        self._budget = budget
        self._progress = progress
        self._refiner = Refiner(setting)

    def _open(self) -> list[Question]:
        return [each for each in self._questions if each.finding.verdict == "unknown"]

    def run(self, states: int) -> None:
        self._search(min(states, _FEW_STATES), 0.1)
        # Counts explain a proof and are quick to check, so they get a moment even after a search.
        searched = [each for each in self._questions if isinstance(each.evidence, int)]
        with Budget(1):
            self._share("counts", self._reason, 0.5, searched)
        self._share("counts", self._reason, 0.1, self._open())
        # A search gives a certificate and Z3 does not, so the search goes first.
        self._search(states, 0.15)
        self._share("counts", self._reason, 0.2, self._open())
        self._share("induction", self._induct, 0.65, self._open())
        self._share("plays", self._play, 0.15, self._open())
        self._share("counts", self._reason, 0.35, self._open())
        self._search(states, 0.6)
        self._share("induction", self._induct, 0.7, self._open())
        self._share("plays", self._play, 1, self._open())

    def _share(
        self, method: str, attempt: Callable[[Question], str], share: float, among: list[Question]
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

    def _cut_short(self, method: str, question: Question) -> str:
        if method == "plays":
            return _plays(question.plays) if question.plays else "no random play ended in time"
        if method == "counts" and isinstance(question.claim, Invariant):
            nets = len(self._refiner.tried.get(question.claim.pattern, ()))
            return f"counting facts ran out of time in net number {nets + 1}"
        return "induction with Z3 ran out of time"

    def _search(self, states: int, share: float) -> None:
        waiting = [each for each in self._open() if each.states < states]
        if self._setting.clauses.sensors:
            for question in waiting:
                question.tried["search"] = "the states cannot be listed, as there are sensors"
            return
        patterns = [each for each in waiting if isinstance(each.claim, Invariant)]
        searches = len(waiting) - len(patterns) + min(len(patterns), 1)
        seconds = share * self._budget.left() / max(searches, 1)
        if patterns and seconds > 0:
            search_patterns(patterns, states, seconds, self._progress)
        for question in waiting:
            if isinstance(question.claim, Grammar) and seconds > 0:
                search_signature(question, question.claim, states, seconds)

    def _reason(self, question: Question) -> str:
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

    def _preserve(self, question: Question, grammar: Grammar) -> str:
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

    def _induct(self, question: Question) -> str:
        if isinstance(question.claim, Grammar):
            return ""
        found = prove_by_induction(self._setting, question.claim.pattern)
        if found.escape is not None:
            return f"induction with Z3 could not show that `{found.escape}` keeps it"
        question.finding.inductive, question.finding.inequalities = None, list(found.equations)
        question.proved(None, f"by induction, {_UNCHECKED}")
        return ""

    def _play(self, question: Question) -> str:
        if isinstance(question.claim, Grammar):
            return ""

        def played(plays: int) -> None:
            question.plays += plays

        # A second turn takes another seed, so that it makes other plays.
        wanted, seed = _PLAYS - question.plays, question.plays
        failure = find_failure(
            self._setting, [question.claim], wanted, _STEPS, seed, progress=played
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
