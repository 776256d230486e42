"""Whether unfinished plays help the machine: `open_problems.py [FILE...]`.

The problems are those of theorems.py, or the files given. Only those count that E proves and our
own search does not. For each, a script plays the first 85% of E's proof and stops. These are
scripts' plays, not people's. Our search then has the same time again, with the play as help and,
for comparison, with the play's clauses merely added as axioms. Every certificate is verified.

Last, a thousand scripts play at random, to see what worthless clauses cost.
"""

import argparse
import json
import random
import sys
import time
from contextlib import suppress
from pathlib import Path

from theorems import THEOREMS

from playproof import IllegalMove, catabot
from playproof.catabot.effort import effort_of
from playproof.catabot.first_order.moves import Move
from playproof.logic.clauses import closure
from playproof.logic.problems import Statement
from playproof.verify import verify

SHARE_PLAYED = 0.85
PLAYERS = 1000
# Of theorems.py, those that E proved and our search did not, each in 3 s, when the list was made.
HARD = [
    "ordered-group-parts",
    "ordered-group-inverse",
    "ordered-group-orthogonal",
    "huntington-idempotent",
    "robbins-idempotent",
    "robbins-zero",
    "alternative-flexible",
    "ring-cube-idempotents",
    "wajsberg-linear",
    "lukasiewicz-contraposition",
    "lukasiewicz-peirce",
    "moufang",
]
EASY = "exponent-3-commutator"


def is_proved(solution, problem):
    if solution.proof is None:
        return False
    certificate = solution.certificate()
    if not verify(certificate).valid or certificate.problem.value != problem.to_json():
        sys.exit(f"the certificate for {problem.name} is not valid")
    return True


def with_help(problem, game, moves, seconds):
    effort, work = effort_of(seconds), catabot.open_problem(problem)
    work.add_whole_play(game, moves, "script")
    work.search(effort)
    return work.solution


def as_axioms(problem, game, moves, seconds):
    """The problem's clauses and the play's, with no word on which are which."""
    state, goals = catabot.replay(game, moves), [given.goal for given in game.board.form.givens]
    clauses = [*game.board.givens, *(clause for clause, move in state.catabots if move)]
    roles = ["negated_conjecture" if goal else "axiom" for goal in goals]
    roles += ["axiom"] * len(moves)
    statements = (Statement(f"c{n}", roles[n], closure(clause)) for n, clause in enumerate(clauses))
    larger = problem._replace(statements=tuple(statements))
    return catabot.solve(larger, seconds=seconds, prover="builtin").status == "proved"


def unfinished_plays(problems, seconds):
    helped, plain = [], []
    print("problem                      moves  played  with the play  from players  as axioms")
    for name, problem in problems.items():
        proof = catabot.solve(problem, seconds=seconds, prover="eprover").proof
        if proof is None or catabot.solve(problem, seconds=seconds, prover="builtin").proof:
            print(f"{name:28} left out: E fails, or our search needs no help")
            continue
        game, moves = catabot.build_game("first-order", _setup(proof)), proof.moves()
        played = moves[: int(len(moves) * SHARE_PLAYED)]
        solution = with_help(problem, game, played, seconds)
        helped.append(is_proved(solution, problem))
        plain.append(as_axioms(problem, game, played, seconds))
        row = f"{len(moves):6}{len(played):8}  {solution.status:13}{solution.from_players:14}"
        print(f"{name:28}{row}  {'proved' if plain[-1] else 'unknown'}", flush=True)
    print(f"With scripts' plays: {sum(helped)} of {len(helped)}. As axioms: {sum(plain)}.")
    return sum(helped) / max(1, len(helped))


def _setup(proof):
    problem, evidence = (field.value for field in proof.certificate()[1:])
    return {"version": 1, "assisted": True, "problem": problem, **evidence}


def aimless_play(game, chance):
    state, moves = game.start(), []
    for _ in range(chance.randint(1, 6)):
        first, second = (chance.randrange(game.pieces(state)) for _ in range(2))
        if ways := game.ways(state, Move("swap", (first, second))):
            move = str(chance.choice(ways))
            with suppress(IllegalMove):
                state = game.apply(state, move)
                moves.append(move)
    return moves


def worthless_plays():
    problem, chance = catabot.parse_problem(THEOREMS[EASY]), random.Random(0)
    times = []
    for players in (0, PLAYERS):
        work = catabot.open_problem(problem)
        for player in range(players):
            work.add_play("whole", aimless_play(work.game, chance), str(player), draw=False)
        size, pool, start = len(json.dumps(work.to_json())), work.pool_size, time.process_time()
        work.search(effort_of(60))
        times.append(time.process_time() - start)
        print(
            f"After {players} random plays: {pool} clauses in the pool, {size / 1000:.0f} KB "
            f"stored, {work.status} in {times[-1]:.2f} CPU s."
        )
    print(f"The search takes {times[1] / times[0]:.2f} times as long with them.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--seconds", type=float, default=3)
    arguments = parser.parse_args()
    problems = {path.stem: catabot.read_problem(path) for path in arguments.files}
    problems = problems or {name: catabot.parse_problem(THEOREMS[name]) for name in HARD}
    share = unfinished_plays(problems, arguments.seconds)
    worthless_plays()
    sys.exit(share < 0.7)


if __name__ == "__main__":
    main()
