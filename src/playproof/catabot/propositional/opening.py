"""An open propositional problem. It is cut into cases, which the machine and players close.

That a case is closed rests on the SAT solver until all are. Only then is the proof built and
checked, since the proofs of single cases would soon fill any store.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from playproof.base.budget import Budget
from playproof.base.errors import LimitReached, PlayproofError
from playproof.base.stored import Field, Json
from playproof.catabot.effort import Effort
from playproof.catabot.first_order.game import FirstOrderGame
from playproof.catabot.open_problems import WHOLE, Handout, OpenProblem
from playproof.catabot.pools import MACHINE, Contribution
from playproof.catabot.propositional.conquest import Conquest, SmallCase
from playproof.catabot.propositional.cubes import Chooser, Cube, Goal
from playproof.catabot.propositional.cutting import Cutter
from playproof.catabot.propositional.formulas import FormulaGame, from_setup
from playproof.catabot.propositional.game import PropositionalGame
from playproof.catabot.propositional.player import premises_clash
from playproof.catabot.propositional.pool import Pool
from playproof.catabot.propositional.recipes import Use, renamed
from playproof.catabot.protocols import AnyGame
from playproof.catabot.records import Level, Solution
from playproof.catabot.replaying import replay
from playproof.logic.cnf import Cnf
from playproof.proof.resolution import Clause, Resolution
from playproof.solvers.drafts import in_order

_SHARE_OF_THE_WHOLE = 0.35  # of the time; the rest goes to cases
_GOALS_REMEMBERED = 200


class OpenPropositional(OpenProblem[PropositionalGame]):
    def __init__(self, game: PropositionalGame, seed: int) -> None:
        super().__init__(game, seed)
        self.pool = Pool(game.problem.clauses)
        self._goals = [Goal(frozenset(), MACHINE)]  # the problem itself, and then the lemmas
        self._cases: list[tuple[Cube, str]] = []  # that players have proposed
        self._notice_win()

    @property
    def share_closed(self) -> float:
        return 1.0 if self.status == "proved" else self._goals[0].share_closed

    @property
    def pool_size(self) -> int:
        return len(self.pool.kept)

    @property
    def open_proposals(self) -> int:
        return len(self._proposed())

    def _proposed(self) -> list[tuple[Goal, Cube]]:
        """The lemmas and the proposed cases that have an open cube."""
        root, *lemmas = self._goals
        wanted = [*((goal, ()) for goal in lemmas), *((root, cube) for cube, _ in self._cases)]
        return [(goal, cube) for goal, cube in wanted if goal.open_within(cube)]

    # Plays

    def add_whole_play(self, game: AnyGame, moves: Sequence[str], player: str) -> Contribution:
        if (
            isinstance(self.game, FormulaGame)
            and isinstance(game, FirstOrderGame)
            and game.board.givens == self.game.origin.board.givens
        ):
            game, moves = self.game, self.game.moves_of(moves)
        if not isinstance(game, PropositionalGame):
            raise PlayproofError("this is a play of another problem")
        leaves = [frozenset(clause) for clause in game.problem.clauses]
        if not set(leaves) <= set(self.pool.known().values()):
            raise PlayproofError("this is a play of another problem")
        state = replay(game, moves)
        return Contribution(state.won, self._absorb(leaves, state.matings, player))

    def _whole(self) -> Handout:
        clauses = self.game.problem.clauses
        level = Level(WHOLE, self.game.kind, Cnf(clauses).to_json(), confirmed=False)
        return Handout(level, {"clauses": [*map(list, clauses)], "literals": None})

    def _lift(self, handout: Handout, moves: Sequence[str], player: str) -> Contribution:
        origin = Field(handout.origin, "origin")
        state = replay(from_setup(Field(handout.level.setup, "setup")), moves)
        steps = list(state.matings)
        if (literals := origin.get("literals")) is not None:
            steps = [renamed(step, literals.integers()) for step in steps]
        leaves = [frozenset(item.integers()) for item in origin["clauses"].items()]
        kept = self._absorb(leaves, steps, player)
        if state.won and literals is not None and (goal := self._goal_of(origin)):
            goal.close(tuple(origin["cube"].integers()))
            with suppress(LimitReached):
                self._assemble(goal, Budget(1))
        return Contribution(state.won, kept)

    def _goal_of(self, origin: Field) -> Goal | None:
        clause = frozenset(origin["goal"].integers())
        return next((goal for goal in self._goals if goal.clause == clause), None)

    def _absorb(
        self, leaves: Sequence[Clause], steps: Iterable[Resolution], player: str
    ) -> tuple[int, ...]:
        if self.status != "open":
            return ()
        lifted = self.pool.lift(leaves, steps, player)
        first = {clause: index for index, clause in reversed(lifted.items())}
        return tuple(sorted(first[number] for number in self._keep(lifted.values())))

    def _keep(self, candidates: Iterable[int]) -> set[int]:
        pinned = {frozenset(clause) for each in self._origins() for clause in each["clauses"]}
        kept = self.pool.keep(candidates, pinned)
        self._notice_win()
        return kept

    def _notice_win(self) -> None:
        if self.pool.is_refuted:
            proof = self.game.proof_from(self.pool.derivation.steps)
            clash = premises_clash(self.game, Budget(1))
            self._prove(
                Solution("proved", proof, min(proof.length, 1), contradictory_premises=clash)
            )

    # The machine

    def search(self, effort: Effort) -> None:
        if self.status != "open":
            return
        try:
            found = self.pool.derive(frozenset(), effort.budget)
        except LimitReached as error:
            self.solution = Solution("unknown", reason=str(error))
            return
        self._notice_model(found)
        self._notice_win()

    def _work(self, effort: Effort) -> None:
        budget, root = effort.budget, self._goals[0]
        if root.open:
            self.search(effort._replace(budget=Budget(budget.left() * _SHARE_OF_THE_WHOLE)))
        for goal in [*(each for each in self._goals[1:] if each.open), root]:
            with suppress(LimitReached):
                share = budget if goal is root else Budget(budget.left() / 2 / len(self._goals))
                if self.status == "open":
                    self._notice_model(self._cases_of(goal).conquer(share))
                self._assemble(goal, share)
        if self.status == "open":
            reason = f"{len(root.closed):,} cases are closed and {len(root.open):,} are open"
            if not root.open:
                reason = "every case is closed, but their proofs take more time to build"
            self.solution = Solution("unknown", reason=reason)

    def _cases_of(self, goal: Goal) -> Conquest:
        own = [each for each in self._origins() if each["goal"] == in_order(goal.clause)]
        return Conquest(goal, self.pool.known(), {tuple(each["cube"]) for each in own})

    def _notice_model(self, found: int | list[int] | SmallCase | None) -> None:
        if isinstance(found, list):
            self.solution = self.game.satisfied_by(found)

    def _assemble(self, goal: Goal, budget: Budget) -> None:
        """Once all its cases are closed, derive a goal's clause by resolving their denials."""
        if goal.open or self.status != "open":
            return
        derived: dict[Cube, int] = {}
        try:
            for cube in goal.closed:
                found = self.pool.derive(frozenset(-x for x in goal.assumptions(cube)), budget)
                if isinstance(found, list):
                    raise PlayproofError("the open problem is damaged: a closed case has a model")
                while cube and (other := (*cube[:-1], -cube[-1])) in derived:
                    found = self.pool.derivation.cut(derived.pop(other), found, cube[-1])
                    cube = cube[:-1]
                derived[cube] = found
        finally:
            self.pool.credit(MACHINE)
            self._keep(derived.values())

    # Levels

    def _is_live(self, handout: Handout) -> bool:
        origin = Field(handout.origin, "origin")
        goal, cube = self._goal_of(origin), tuple(origin["cube"].integers())
        # Once the tree is full, a level's cube lies within an open one.
        return goal is not None and any(cube[: len(each)] == each for each in goal.open)

    def _draw(self, budget: Budget) -> bool:
        return self._draw_within(self._goals[0], (), None, budget)

    def _draw_for_proposals(self, budget: Budget) -> None:
        served = [origin["proposal"] for origin in self._origins()]
        for goal, cube in reversed(self._proposed()):
            if (proposal := goal.assumptions(cube)) not in served:
                self._draw_within(goal, cube, proposal, budget)

    def _draw_within(self, goal: Goal, top: Cube, proposal: Json, budget: Budget) -> bool:
        found = self._cases_of(goal).small_case(top, self._chance(), budget)
        self._notice_model(found)
        if not isinstance(found, SmallCase):
            return False
        cube, core = found
        cutter = Cutter(0, self._chance(), budget)
        cutter.play(core)
        (use,), (level,) = cutter.tasks, cutter.levels()
        assert isinstance(use, Use)
        origin = {
            "clauses": [in_order(self.pool.derivation.clauses[part]) for part in use.parts],
            "literals": use.literals,
            "goal": in_order(goal.clause),
            "cube": list(cube),
            "proposal": proposal,
        }
        self._offer(level, origin)
        return True

    # Proposals

    def add_proposal(self, clause: Clause, player: str) -> None:
        """Ask for a clause over the problem's own atoms."""
        closed = [goal for goal in self._goals[1:] if not goal.open]
        if closed and len(self._goals) >= _GOALS_REMEMBERED:
            self._goals.remove(closed[0])
        self._goals.append(Goal(clause, player))

    def _add_lemma(self, handout: Handout, blocks: Field, player: str) -> None:
        """A level shows one case, so the lemma is proposed for that case alone."""
        shown = {self._literal(handout, block) for block in blocks.items()}
        if not shown:
            raise PlayproofError("a bare head is the whole level; keep at least one block")
        own = {abs(literal) for literal in handout.origin["literals"] or ()}
        hidden = {
            x for clause in handout.origin["clauses"] for x in clause if own and abs(x) not in own
        }
        clause = frozenset(shown | hidden)
        if not self.pool.is_news(clause):
            raise PlayproofError("that is known already")
        if any(goal.clause == clause for goal in self._goals):
            raise PlayproofError("that has been proposed already")
        self.add_proposal(clause, player)

    def _add_cases(self, handout: Handout, block: Field, player: str) -> None:
        """Cut the largest open case that leaves the block's atom unsettled."""
        literal, root, chooser = (
            self._literal(handout, block),
            self._goals[0],
            Chooser(self.pool.known()),
        )
        out = {tuple(each["cube"]) for each in self._origins()}
        for cube in sorted(set(root.open) - out, key=lambda each: (len(each), each)):
            if chooser.implied(cube).isdisjoint((literal, -literal)) and root.cut(cube, literal):
                self._cases += [((*cube, case), player) for case in (literal, -literal)]
                del self._cases[:-_GOALS_REMEMBERED]
                return
        raise PlayproofError("no open case can be cut at that block")

    def _literal(self, handout: Handout, block: Field) -> int:
        shown = block.integer()
        if not any(
            abs(shown) == abs(x) for clause in handout.level.setup["clauses"] for x in clause
        ):
            raise PlayproofError(f"this level has no block of kind {abs(shown)}")
        literals = handout.origin["literals"]
        return shown if literals is None else renamed(Resolution(0, 0, shown), literals).pivot

    # Credit and storage

    def _shares(self) -> Counter[str]:
        return self.pool.shares()

    def _proposers(self) -> Iterable[str]:
        used = {self.pool.derivation.clauses[number] for number in self.pool.used()}
        yield from (goal.player for goal in self._goals[1:] if goal.clause in used)
        for cube, proposer in self._cases:
            denial = {-literal for literal in cube}
            if any(-cube[-1] in clause and clause <= denial for clause in used):
                yield proposer

    def _stored_work(self) -> Json:
        return {
            "pool": self.pool.to_json(),
            "goals": [goal.to_json() for goal in self._goals],
            "cases": [[list(cube), proposer] for cube, proposer in self._cases],
        }

    def _restore_work(self, field: Field) -> None:
        self.pool.restore(field["pool"])
        self._goals = [Goal.from_json(item) for item in field["goals"].items()]
        if not self._goals or self._goals[0].clause:
            raise field["goals"].error("must start with the problem itself")
        pairs = (item.items(2) for item in field["cases"].items())
        self._cases = [(tuple(cube.integers()), proposer.text()) for cube, proposer in pairs]
        self._notice_win()
