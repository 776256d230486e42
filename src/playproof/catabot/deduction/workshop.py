"""The state of the building game, and what each move does to it.

Working backward only makes a plan: a step that waits until all it cites is built. Then the rules
check it like any forward step, so a plan cannot make the game unsound.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from playproof.base.errors import IllegalMove
from playproof.base.words import did_you_mean
from playproof.catabot.deduction.bodies import copies_at
from playproof.catabot.deduction.notation import Words
from playproof.catabot.kernel.deduction.proofs import is_counted
from playproof.catabot.kernel.deduction.rules import (
    Line,
    Rules,
    innermost,
    instance,
    replaced,
)
from playproof.catabot.kernel.deduction.steps import STORED_RULES, Inference, eigenvariable
from playproof.logic.formulas import (
    FALSE,
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Implies,
    Or,
    substitute,
)
from playproof.logic.terms import Var

MAX_PIECES = 10_000

_HOLE = Var("?")


class Plan(NamedTuple):
    """How a blueprint is to be built. It may have several plans, so none is a dead end."""

    blueprint: int
    step: Inference
    purpose: int  #: the blueprint that it was made for; an egg may be only a step toward that


class Workshop(NamedTuple):
    """The premises, the blueprint of the conclusion, and then the pieces as they were made."""

    pieces: tuple[Line, ...]
    plans: tuple[Plan, ...]
    steps: int


class Turn:
    """One move, made on a copy of the state."""

    def __init__(self, state: Workshop, classical: bool) -> None:
        self.pieces = list(state.pieces)
        self.plans = list(state.plans)
        self.steps = state.steps
        self.rules = Rules(self.pieces, classical)

    def make(self, words: Words) -> None:
        verbs: dict[str, Callable[[str, Words], None]] = {
            **dict.fromkeys(("couple", "fold", "melt", "carry", "join"), self._cite),
            **dict.fromkeys(("assume", "enter", "wish"), self._open),
            **dict.fromkeys(("break", "fit"), self._sided),
            **dict.fromkeys(("drop", "seal", "same"), self._stacked),
            **dict.fromkeys(("swap", "unswap"), self._swap),
            "feed": self._feed,
            "grow": self._grow,
            "flip": self._flip,
            "part": self._part,
            "unseal": self._unseal,
            "build": self._build,
        }
        verb = words.take("a move")
        if verb not in verbs:
            raise IllegalMove(f"`{verb[:40]}` is not a move. {did_you_mean(verb, verbs)}".strip())
        verbs[verb](verb, words)
        words.end()
        if len(self.pieces) > MAX_PIECES:
            raise IllegalMove(f"a play may have {MAX_PIECES} pieces at most")

    def settled(self) -> Workshop:
        """Build every blueprint whose plan is ready, or that a usable body matches."""
        while self._follow_plans() or self._fit_bodies():
            pass
        plans = tuple(plan for plan in self.plans if self.pieces[plan.blueprint].step is None)
        return Workshop(tuple(self.pieces), plans, self.steps)

    def _complete(self, blueprint: int, step: Inference) -> None:
        wanted, made = self.pieces[blueprint], self.rules.derive(step, blueprint)
        if made.key != wanted.key or not made.reaches(wanted.scope):
            raise IllegalMove(f"that would not build blueprint {blueprint}")
        self.pieces[blueprint] = wanted._replace(step=step)

    def _follow_plans(self) -> bool:
        done = False
        for blueprint, step, _ in reversed(self.plans):
            ready = all(self.pieces[number].step for number in step.cites)
            if ready and self.pieces[blueprint].step is None:
                self._complete(blueprint, step)
                done = True
        return done

    def _fit_bodies(self) -> bool:
        wanted = defaultdict(list)
        for number, line in enumerate(self.pieces):
            if line.step is None:
                wanted[type(line.key)].append(number)
        for number, line in enumerate(self.pieces):
            for blueprint in wanted[type(line.key)] if line.is_asserted else ():
                if (
                    line.reaches(self.pieces[blueprint].scope)
                    and line.key == self.pieces[blueprint].key
                ):
                    self._complete(blueprint, Inference("reiteration", (number,)))
                    return True
        return False

    def _add(self, step: Inference) -> int:
        self.pieces.append(self.rules.derive(step, len(self.pieces)))
        self.steps += is_counted(step)
        return len(self.pieces) - 1

    def _wish(self, body: Formula, beside: int) -> int:
        self.pieces.append(Line.of(body, self.pieces[beside].scope, None))
        return len(self.pieces) - 1

    def _plan(self, blueprint: int, step: Inference, purpose: int | None = None) -> None:
        self.plans.append(Plan(blueprint, step, blueprint if purpose is None else purpose))
        self.steps += 1

    def _room(self, beside: int) -> int | None:
        rooms = self.pieces[beside].scope
        return rooms[-1] if rooms else None

    def _inside(self, opener: Inference, blueprint: int, body: Formula) -> tuple[int, int]:
        """Open a room beside a blueprint, with a blueprint of its own."""
        room = self._add(opener._replace(within=self._room(blueprint)))
        return room, self._wish(body, room)

    def _where(self, words: Words) -> int | None:
        return self._room(words.piece()) if words.skip("in") else None

    def _blueprint(self, number: int, using: Inference | None = None) -> int:
        """A blueprint that is still to be built, from where all that a step uses can be seen."""
        if self.pieces[number].step is not None:
            raise IllegalMove(f"{number} is not a blueprint that is still to be built")
        if using is not None:
            rooms = self.pieces[number].scope
            cited = [self.rules.asserted(other).scope for other in using.cites]
            if innermost([rooms, *cited, *self.rules.ties(using)]) != rooms:
                raise IllegalMove(f"that is not usable in the room of blueprint {number}")
        return number

    def _target(self, words: Words, body: int) -> int | None:
        """The blueprint in `for G`, which turns a move backward."""
        return self._blueprint(words.piece(), Inference("", (body,))) if words.skip("for") else None

    def _cite(self, verb: str, words: Words) -> None:
        self._add(
            Inference(
                STORED_RULES[verb], tuple(words.piece() for _ in range(5 if verb == "join" else 2))
            )
        )

    def _open(self, verb: str, words: Words) -> None:
        shape = None if verb == "enter" else words.shape()
        step = Inference(STORED_RULES.get(verb, ""), formula=shape, within=self._where(words))
        if verb == "wish" and shape is not None:
            self.pieces.append(Line.of(shape, innermost(self.rules.ties(step)), None))
        else:
            self._add(step)

    def _sided(self, verb: str, words: Words) -> None:
        body, side = words.piece(), words.side()
        self._add(
            Inference(
                STORED_RULES[f"{verb} {side}"], (body,), words.shape() if verb == "fit" else None
            )
        )

    def _stacked(self, verb: str, words: Words) -> None:
        cites, stack = () if verb == "same" else (words.piece(),), words.stack()
        self._add(
            Inference(
                STORED_RULES[verb], cites, None, stack, words.copies() if verb == "seal" else None
            )
        )

    def _swap(self, verb: str, words: Words) -> None:
        pair = words.piece()
        if (goal := self._target(words, pair)) is None:
            self._add(
                Inference(STORED_RULES[verb], (pair, words.piece()), occurrences=words.copies())
            )
            return
        left, right = self.rules.of_kind(pair, Atom).args
        old, new = (left, right) if verb == "swap" else (right, left)
        pattern = replaced(self.pieces[goal].formula, old, _HOLE, words.copies())
        before = self._wish(substitute(pattern, {_HOLE.name: new}), goal)
        undo = "equals_elim_reversed" if verb == "swap" else "equals_elim"
        self._plan(
            goal, Inference(undo, (pair, before), occurrences=copies_at(pattern, _HOLE, new))
        )

    def _feed(self, verb: str, words: Words) -> None:
        mouth = words.piece()
        if (goal := self._target(words, mouth)) is None:
            self._add(Inference(STORED_RULES[verb], (mouth, words.piece())))
            return
        body = self.rules.of_kind(mouth, Implies)
        food = self._wish(body.left, goal)
        wanted = Line.of(body.right, (), None).key == self.pieces[goal].key
        egg = goal if wanted else self._wish(body.right, goal)
        self._plan(egg, Inference(STORED_RULES[verb], (mouth, food)), goal)

    def _grow(self, verb: str, words: Words) -> None:
        if words.skip("for"):
            goal = self._blueprint(words.piece())
            self._plan(
                goal,
                Inference(
                    STORED_RULES[verb], (self._wish(FALSE, goal),), self.pieces[goal].formula
                ),
            )
        else:
            self._add(Inference(STORED_RULES[verb], (words.piece(),), words.shape()))

    def _flip(self, verb: str, words: Words) -> None:
        if words.skip("for"):
            goal = self._blueprint(words.piece())
            self.rules.need_classical()
            guest = Inference("assumption", formula=Implies(self.pieces[goal].formula, FALSE))
            self._plan(goal, Inference(STORED_RULES[verb], self._inside(guest, goal, FALSE)))
        else:
            self._cite(verb, words)

    def _part(self, verb: str, words: Words) -> None:
        fork = words.piece()
        prongs = self.rules.of_kind(fork, Or)
        guests = [Inference("assumption", formula=prong) for prong in (prongs.left, prongs.right)]
        if (goal := self._target(words, fork)) is None:
            room = self._room(words.piece() if words.skip("in") else fork)
            for guest in guests:
                self._add(guest._replace(within=room))
        else:
            left, right = (self._inside(guest, goal, self.pieces[goal].formula) for guest in guests)
            self._plan(goal, Inference("or_elim", (fork, *left, *right)))

    def _unseal(self, verb: str, words: Words) -> None:
        opener = Inference(STORED_RULES[verb], (words.piece(),))
        if (goal := self._target(words, opener.cites[0])) is None:
            self._add(opener._replace(within=self._where(words)))
        else:
            self._plan(
                goal,
                Inference("exists_elim", self._inside(opener, goal, self.pieces[goal].formula)),
            )

    def _build(self, verb: str, words: Words) -> None:
        goal = self._blueprint(words.piece())
        self._plan(goal, self._by_shape(goal, words))

    def _by_shape(self, goal: int, words: Words) -> Inference:
        match body := self.pieces[goal].formula:
            case And(left, right):
                return Inference("and_intro", (self._wish(left, goal), self._wish(right, goal)))
            case Or(left, right):
                side = words.side()
                chosen, other = (left, right) if side == "left" else (right, left)
                return Inference(f"or_intro_{side}", (self._wish(chosen, goal),), other)
            case Implies(guest, egg):
                return Inference(
                    "implies_intro", self._inside(Inference("assumption", formula=guest), goal, egg)
                )
            case ForAll():
                inner = instance(body, eigenvariable(len(self.pieces)))
                return Inference(
                    "forall_intro",
                    self._inside(Inference("arbitrary"), goal, inner),
                    variable=body.variable,
                )
            case Exists():
                stack = words.stack()
                self._blueprint(goal, Inference("", term=stack))
                copies = copies_at(instance(body, _HOLE), _HOLE, stack)
                filled = self._wish(instance(body, stack), goal)
                return Inference(
                    "exists_intro", (filled,), None, stack, copies, variable=body.variable
                )
            case Atom(_, (left, right)) if body.is_equation and left == right:
                return Inference("equals_intro", term=left)
        raise IllegalMove(
            f"blueprint {goal} has no parts to build it from; it must come from a body"
        )
