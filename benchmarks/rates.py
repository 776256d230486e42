"""Print one rate, as JSON: `rates.py KIND PROGRAM`. It runs under any release of Playproof.

Each rate is for each CPU second, and leaves out the first quarter of the time, in which an engine
compiles. `compiling` is a time, and needs a release with the WebAssembly engine.
"""

import contextlib
import json
import random
import sys
from time import process_time

from playproof.ceptre import Session, load, simulate

SECONDS = 0.8
STEPS = 1000  # of a play that has no limit of its own


class Enough(Exception):
    pass


def runs_a_second(world, **options) -> float:
    marks: list[tuple[float, int]] = []

    def note(runs: int) -> None:
        marks.append((process_time(), runs + (marks[-1][1] if marks else 0)))
        if len(marks) > 3 and marks[-1][0] - marks[0][0] > SECONDS:
            raise Enough

    steps = world.setting.trace.limit or STEPS
    with contextlib.suppress(Enough):
        simulate(world, runs=10**9, steps=steps, seed=1, progress=note, **options)
    first = next(mark for mark in marks if mark[0] - marks[0][0] > SECONDS / 4 or mark is marks[-2])
    return (marks[-1][1] - first[1]) / (marks[-1][0] - first[0])


def search_playouts(world) -> float:
    """On Connect Four, with 1,000 playouts for each move of both players."""
    sides = {f"turn {who}": f"mcts1000:winner {who}" for who in ("red", "yellow")}
    sample = simulate(world, runs=30, seed=1, strategies=sides)
    return runs_a_second(world, strategies=sides) * 1000 * sample.firings["drop"] / sample.runs


def session_steps(world) -> float:
    """List the moves, and make one by its label."""
    chance, steps, start = random.Random(1), 0, process_time()
    while process_time() - start < SECONDS:
        session = Session(world, seed=1)
        while process_time() - start < SECONDS and (moves := session.moves()):
            session.step(chance.choice(moves).label)
            steps += 1
    return steps / (process_time() - start)


def compiling(world) -> float:
    """The trial, planning, importing wasmtime, and compiling until a hundred runs fit."""
    start = process_time()
    simulate(world, runs=100, steps=STEPS, seed=1, engine="wasm")
    return process_time() - start


KINDS = {
    "playouts": runs_a_second,
    "search": search_playouts,
    "session": session_steps,
    "compiling": compiling,
}

if __name__ == "__main__":
    print(json.dumps(KINDS[sys.argv[1]](load(sys.argv[2]))))
