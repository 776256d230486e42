"""An owner's lemmas in the building game: each is a level, and a starting body of the next."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import cast

from playproof.base.budget import Budget
from playproof.base.errors import PlayproofError
from playproof.catabot.deduction.bodies import moved
from playproof.catabot.deduction.game import DeductionGame
from playproof.catabot.deduction.player import solve
from playproof.catabot.deduction.proof import DeductionProof
from playproof.catabot.effort import Effort
from playproof.catabot.kernel.deduction.sequents import Sequent
from playproof.catabot.kernel.deduction.steps import Inference
from playproof.catabot.records import Level, Solution, Split, as_field, require_plays
from playproof.catabot.replaying import proof_of
from playproof.logic.formulas import (
    Atom,
    Formula,
    canonical,
    formula_from_json,
    formula_to_json,
    map_children,
)
from playproof.logic.terms import App, Term, Var


def split(problem: Sequent, effort: Effort) -> Split | Solution:
    stages, levels = _stages(problem), list[Level]()
    seconds = effort.budget.left() / (len(stages) + 1)
    answers = [solve(stage, Effort(Budget(seconds))) for stage in stages]
    if any(answer.status == "satisfiable" for answer in answers):
        whole = solve(problem, effort)
        if whole.status == "satisfiable":
            return whole
    names = [*(f"the lemma {name}" for name, _ in problem.lemmas), "the conclusion"]
    for name, stage, answer in zip(names, stages, answers, strict=True):
        if answer.status == "satisfiable":
            raise PlayproofError(f"{name} does not follow from what comes before it")
        levels.append(
            Level(
                f"level-{len(levels) + 1:03}",
                DeductionGame.kind,
                _disguised(stage).to_json(),
                answer.steps,
                tuple(answer.proof.moves()) if answer.proof else (),
                confirmed=answer.proof is not None,
                needs=tuple(level.name for level in levels),
            )
        )
    lemmas = [formula_to_json(formula) for _, formula in problem.lemmas]
    return Split(
        DeductionGame.kind,
        "lemmas",
        tuple(levels),
        {"problem": problem.to_json(), "lemmas": lemmas},
    )


def as_one_level(proof: DeductionProof) -> Split:
    """A natural deduction is not cut: its level is the whole problem, with the proof as its par."""
    setup, kind = _disguised(proof.problem).to_json(), DeductionGame.kind
    level = Level("level-001", kind, setup, proof.length, tuple(proof.moves()))
    return Split(kind, "lemmas", (level,), {"problem": proof.problem.to_json(), "lemmas": []})


def _stages(problem: Sequent) -> list[Sequent]:
    goals = [*(formula for _, formula in problem.lemmas), problem.conclusion]
    return [
        Sequent((*problem.premises, *problem.lemmas[:count]), goal, problem.classical)
        for count, goal in enumerate(goals)
    ]


def _disguised(stage: Sequent) -> Sequent:
    """Without its names. Moves name blocks and bricks by number, so plays fit both."""
    numbers: dict[str, int] = {}

    def hide(name: str) -> str:
        return f"s{numbers.setdefault(name, len(numbers))}"

    def stack(term: Term) -> Term:
        if isinstance(term, Var):
            return term
        return App(hide(term.symbol), tuple(map(stack, term.args)))

    def body(part: Formula) -> Formula:
        if not isinstance(part, Atom):
            return map_children(part, body)
        predicate = part.predicate if part.is_equation else hide(part.predicate)
        return Atom(predicate, tuple(map(stack, part.args)))

    premises = tuple(("", body(canonical(formula))) for _, formula in stage.premises)
    return Sequent(premises, body(canonical(stage.conclusion)), stage.classical)


def join(whole: Split, plays: Mapping[str, Sequence[str]]) -> tuple[DeductionProof, Counter[str]]:
    """A lemma that no later play uses needs no play of its own."""
    recipe = as_field(whole.recipe, "recipe")
    items = recipe["lemmas"].items(len(whole.levels) - 1)
    lemmas = tuple(("", formula_from_json(item)) for item in items)
    problem = Sequent.from_json(recipe["problem"])
    stages, count = _stages(problem._replace(lemmas=lemmas)), len(problem.premises)
    needed, proofs = {count + len(lemmas)}, dict[int, DeductionProof]()  # by the line they prove
    for level, stage in zip(whole.levels[::-1], stages[::-1], strict=True):
        line = len(stage.premises)
        if line in needed and level.name in plays:
            found = proof_of(DeductionGame(stage), plays[level.name], f"the play of {level.name}")
            proof = proofs[line] = cast(DeductionProof, found)
            cited = [proof.root, *(number for step in proof.steps for number in step.cites)]
            needed.update(number for number in cited if number < line)
        elif line in needed:
            needed.update(range(line))
    require_plays([level.name for n, level in enumerate(whole.levels, count) if n in needed], plays)
    steps, given = list[Inference](), {number: number for number in range(count)}
    for line, proof in sorted(proofs.items()):
        own = {line + index: count + len(steps) + index for index in range(len(proof.steps))}
        places = given | own
        steps += [moved(step, places) for step in proof.steps]
        given[line] = places[proof.root]
    joined, shares = DeductionProof(problem, steps), Counter[str]()
    for line, proof in sorted(proofs.items()):
        # The proof ends early if a lemma's play passes through the conclusion.
        shares[whole.levels[line - count].name] = min(proof.length, joined.length - shares.total())
    return joined, shares
