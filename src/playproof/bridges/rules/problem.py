"""Whether a short play reaches a pattern, as clauses, and a model as such a play."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from playproof.base.budget import Budget
from playproof.base.errors import IllegalMove, InvalidCertificate, LimitReached, PlayproofError
from playproof.base.stored import Field, Json, check_format
from playproof.base.words import counted
from playproof.bridges.rules.gates import ALWAYS, NEVER, TRUE, Gates, WorkLimit
from playproof.bridges.rules.unrolling import Unrolling
from playproof.catabot.kernel.propositional import check
from playproof.catabot.propositional.proof import model_certificate
from playproof.ceptre.frontend.checking import require_typed_start
from playproof.ceptre.frontend.storing import certify_run, stored_problem
from playproof.ceptre.kernel.claims import program_name, quoted
from playproof.ceptre.kernel.exhaustion import identity
from playproof.ceptre.kernel.labels import apply_move, may_quiesce, moves_named
from playproof.ceptre.kernel.parts import all_premises
from playproof.ceptre.kernel.position import QUIESCE, Position, Setting
from playproof.ceptre.kernel.program import Call, within
from playproof.ceptre.world import World
from playproof.logic.cnf import Cnf
from playproof.proof.certificate import Certificate

FORMAT = "playproof-rules-problem"
VERSION = 1

DEFAULT_BUDGET = 5_000_000

_MOVE = re.compile(r"step ([0-9]{1,18}): (.*)", re.DOTALL)  # the names from `move_name`

#: A play, and where it ends.
_Play = tuple[tuple[str, ...], Position]


class Counterexample(NamedTuple):
    """A play that reaches the pattern, with a `certificate` that `verify` replays.

    `moves` are its labels. They include `(quiesce)`, which does not count among the `steps`.
    """

    moves: list[str]
    steps: int
    certificate: Certificate


class RulesProblem:
    """Clauses that have no model exactly if the claim is true. Make one with `from_rules`.

    `cnf` is the clauses, which any catabot function takes as a problem.
    """

    caveat = "That these clauses stand for the rules rests on the encoding, which is unchecked."

    def __init__(self, setting: Setting, depth: int, cnf: Cnf) -> None:
        self.cnf = cnf
        self._setting = setting
        self._never = setting.invariants[-1]
        self._depth = depth

    @property
    def claim(self) -> str:
        """What a refutation of the clauses shows, in words."""
        name = program_name(self._setting)
        steps = counted(self._depth, "step") if self._depth else "0 steps"
        return f"no play of up to {steps} of {name} reaches {quoted(self._never.name)}"

    @property
    def settled(self) -> bool | None:
        """Whether the claim is true, if grounding alone has shown which."""
        if self.cnf.clauses in (ALWAYS.clauses, NEVER.clauses):
            return self.cnf.clauses == NEVER.clauses
        return None

    def counterexample(self, model: Iterable[int]) -> Counterexample:
        """The play that a model stands for, as the kernel replays it.

        `model` is the true literals. Raises InvalidCertificate if they are no model.
        """
        true = set(model)
        atoms = {abs(literal) for clause in self.cnf.clauses for literal in clause}
        true |= {-atom for atom in atoms - true}  # solvers may leave out what does not matter
        check(model_certificate(self.cnf, sorted(true)))
        named = (_MOVE.fullmatch(name) for atom, name in self.cnf.names.items() if atom in true)
        labels = {int(move[1]): move[2] for move in named if move}
        # A label may stand for several moves, so each of them is followed.
        plays: list[_Play] = [((), self._setting.start())]
        for steps in range(len(labels) + 1):
            plays += [quiet for play in plays for quiet in _quiescing(*play)]
            for moves, end in plays:
                if end.witness(self._never.pattern) is not None:
                    certificate = certify_run(end, moves, "violated", self._never.name)
                    return Counterexample(list(moves), steps, certificate)
            longer = (more for play in plays for more in _making(*play, labels.get(steps + 1, "")))
            plays = list({identity(end): (moves, end) for moves, end in longer}.values())
        raise InvalidCertificate(f"the model is no play that reaches `{self._never.name}`")

    def to_json(self) -> dict[str, Json]:
        """The rules and their clauses, so that a later version can bring an answer back."""
        rules = stored_problem(self._setting)
        body = {"rules": rules, "depth": self._depth, "cnf": self.cnf.to_json()}
        return {"format": FORMAT, "version": VERSION, **body}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        """The problem that `to_json` stored as `data`."""
        field = Field(data, "problem")
        check_format(field, FORMAT, VERSION)
        field["rules"]["never"].items(1)
        setting = Setting.restore(field["rules"])
        return cls(setting, field["depth"].integer(), Cnf.from_json(field["cnf"]))


def _quiescing(moves: tuple[str, ...], position: Position) -> Iterator[_Play]:
    if may_quiesce(position):
        after = position.copy()
        apply_move(after, QUIESCE)
        yield (*moves, QUIESCE), after


def _making(moves: tuple[str, ...], position: Position, label: str) -> Iterator[_Play]:
    try:
        firings = moves_named(position, label)
    except IllegalMove:
        return
    for firing in firings:
        after = position.copy()
        after.fire(firing)
        yield (*moves, firing.label), after


def from_rules(
    world: World,
    never: str,
    depth: int,
    *,
    budget: int = DEFAULT_BUDGET,
    seconds: float | None = None,
) -> RulesProblem:
    """The claim that no state of a play of up to `depth` steps matches the pattern `never`.

    Links are steps, and `(quiesce)` is not. Raises InputError if the rules read a sensor, and
    LimitReached if grounding takes more work than `budget`, or more time than `seconds`.
    """
    if depth < 0:
        raise PlayproofError(f"the depth must be at least 0, not {depth}")
    given = world.setting
    setting = Setting(given.program, given.trace_number, given.interactive, [never])
    require_typed_start(setting)
    _refuse_sensors(setting)
    with Budget(seconds):
        return RulesProblem(setting, depth, _encode(setting, depth, Gates(WorkLimit(budget))))


def _encode(setting: Setting, depth: int, gates: Gates) -> Cnf:
    unrolling, reached = Unrolling(setting, gates), []
    try:
        for moment in unrolling.moments(depth):
            reached.append(moment.matching(setting.invariants[-1].pattern))
            if reached[-1] == TRUE:
                break
    except LimitReached as limit:
        fits = f"; a depth of {len(reached) - 1} would fit" if reached else ""
        raise LimitReached(f"{limit}{fits}") from None
    unrolling.faults.raise_real()
    return gates.cnf(gates.any_of(reached))


def _refuse_sensors(setting: Setting) -> None:
    program = setting.program
    waiting = [premise for rule in program.rules for premise in all_premises(rule)]
    waiting += within(setting.invariants[-1].pattern.premises)
    seen = set()
    for call in waiting:
        if isinstance(call, Call) and call.predicate not in seen:
            if call.predicate in setting.clauses.sensors:
                message = f"`{call.predicate}` is a sensor, whose readings clauses cannot list"
                raise call.place.error(message, "`playproof fuzz` tries random readings")
            seen.add(call.predicate)
            for clause in program.clauses.get(call.predicate, ()):
                waiting += within(clause.body)
