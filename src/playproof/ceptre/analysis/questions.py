"""What `prove` has learnt about one invariant, and how a search of the states adds to it."""

from collections.abc import Callable, Sequence

from playproof.base.budget import Budget, OutOfTime
from playproof.base.errors import LimitReached
from playproof.base.words import counted
from playproof.ceptre.analysis.verdicts import Evidence, Finding, certify
from playproof.ceptre.engine.choosing import explore_states
from playproof.ceptre.engine.graph import Survey
from playproof.ceptre.frontend.storing import certify_run
from playproof.ceptre.kernel.exhaustion import MAX_POSITIONS, reachable
from playproof.ceptre.kernel.grammars import derives
from playproof.ceptre.kernel.position import QUIESCE, Position, Setting
from playproof.ceptre.kernel.program import Grammar, Invariant


class Question:
    """One invariant or signature, on its way to a finding."""

    def __init__(self, setting: Setting, claim: Invariant | Grammar) -> None:
        self.setting = setting
        self.claim = claim
        self.finding = Finding(claim.name)
        self.evidence: Evidence | None = None
        #: By method, what its furthest attempt did.
        self.tried: dict[str, str] = {}
        #: The methods that more time would not help.
        self.exhausted: set[str] = set()
        #: The most states that a search has come to, and the random plays that were finished.
        self.states = 0
        self.plays = 0

    def proved(self, evidence: Evidence | None, reason: str) -> None:
        self.finding.verdict, self.finding.reasons, self.evidence = "proved", [reason], evidence

    def violated(self, moves: list[str], end: Position, reason: str) -> None:
        """Note a play that the kernel has made, and that ends where the claim is broken."""
        finding = self.finding
        finding.verdict, finding.moves, finding.reasons = "violated", moves, [reason]
        finding.certificate = certify_run(end, moves, "violated", self.claim.name)

    def searched(self, positions: int, quiet: int, looked_at: int, limit: str) -> None:
        """Note a search that met no violation. `quiet` positions only follow `(quiesce)`."""
        states = counted(positions - quiet, "state")
        if not limit and positions <= MAX_POSITIONS:
            self.proved(positions, f"by visiting all {states}")
        elif not limit:
            self.proved(None, f"by visiting all {states}, too many for `verify` to check")
        elif positions > self.states:
            self.states = positions
            # A limit on the states gives its own count.
            extent = "" if "states" in limit else f" in {counted(looked_at, 'state')}"
            outcome = f"met no violation{extent}" if looked_at else "had looked at no state"
            self.tried["search"] = f"a search {outcome} before {limit}"

    def conclude(self) -> Finding:
        finding, limit = self.finding, self.setting.trace.limit
        if finding.verdict == "unknown":
            finding.reasons = [*self.tried.values()] or ["there was no time to try anything"]
        if self.evidence is not None:
            finding.certificate = certify(self.setting, [(self.claim, self.evidence)])
        steps = sum(move != QUIESCE and not move.startswith("? ") for move in finding.moves or ())
        if limit is not None and steps > limit:
            finding.warnings.append(
                f"`run` stops before that, at the `#trace`'s limit of {limit:,}"
            )
        return finding


def search_patterns(
    questions: Sequence[Question],
    states: int,
    seconds: float,
    progress: Callable[[int], object] | None,
) -> None:
    """Look for all the questions' patterns in one search, of at most so many states and seconds."""
    patterns = [each.claim.pattern for each in questions if isinstance(each.claim, Invariant)]
    survey = Survey(patterns, range(len(patterns)), quiesce=True, states=states, progress=progress)
    try:
        with Budget(seconds):
            graph = explore_states(questions[0].setting, survey)
    except LimitReached as limit:
        for question in questions:
            question.tried.setdefault("search", _stopped(limit))
        return
    hits = graph.hits
    for number, question in enumerate(questions):
        if number not in hits:
            looked_at = graph.expanded - sum(graph.is_quiet)
            question.searched(graph.count, graph.quiet, looked_at, graph.limit)
            continue
        try:
            moves, end = graph.path(hits[number])
            assert end.witness(patterns[number]), "the engine's match is none for the kernel"
        except OutOfTime:
            question.tried["search"] = "a search met a match, but had no time to replay its play"
        else:
            question.violated(moves, end, "by a shortest play")


def search_signature(question: Question, grammar: Grammar, states: int, seconds: float) -> None:
    """Comparing a state with a grammar is slow, so the kernel's plain search is fast enough."""
    plays: dict[int, tuple[int, str]] = {}  # for each position, the one before it and the move
    seen, quiet, limit = 0, 0, ""
    try:
        with Budget(seconds):
            for position, exits in reachable(question.setting, quiesce=True):
                if seen == states:
                    limit = f"the limit of {states:,} states was reached"
                    break
                if not derives(grammar, position.facts):
                    question.violated(_play_to(seen, plays), position, "by a shortest play")
                    return
                for way in exits:
                    plays.setdefault(way.target, (seen, way.label))
                seen += 1
                quiet += position.phase == "quiet"
    except OutOfTime:
        limit = "the time limit was reached"
    except LimitReached as error:
        question.tried["search"] = _stopped(error)
        return
    question.searched(seen, quiet, seen - quiet, limit)


def _play_to(position: int, plays: dict[int, tuple[int, str]]) -> list[str]:
    moves = []
    while position:
        position, move = plays[position]
        moves.append(move)
    return moves[::-1]


def _stopped(limit: LimitReached) -> str:
    if isinstance(limit, OutOfTime):
        return "the time ran out before a search could begin"
    return f"the search stopped: {limit}"
