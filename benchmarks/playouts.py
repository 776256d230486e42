"""Random play beside CLIPS, in steps per CPU second: `python benchmarks/playouts.py`.

Playproof runs as `simulate --jobs 1 --json`. The cost of a one-step run is subtracted, as CLIPS's
loading is not counted either. Each figure is the best of two rounds over all the workloads.
Sizes from 100 are held to the Python engine, so that their growth is that of one engine. `games.py`
has large worlds on the engine that `auto` chooses.
"""

import json
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from pathlib import Path

import workloads
from measuring import PLAYPROOF, Usage, measure, report

SIZES = (10, 100, 1000, 10_000)
STEPS = 500_000
NATIVE_STEPS = 10_000_000  # for the small worlds, which compile
ROUNDS = 2

# A fact that Ceptre reads is matched and left alone, which is the cheapest form for CLIPS.
CLIPS_RULES = {
    "walk": [
        "(defrule move ?f <- (at ?w ?r) (adjacent ?r ?s) => (retract ?f) (assert (at ?w ?s)))"
    ],
    "social": [
        "(defrule travel ?f <- (at ?c ?l) (road ?l ?m) => (retract ?f) (assert (at ?c ?m)))",
        "(defrule quarrel (at ?c ?l) (at ?d&~?c ?l) (calm ?c) ?f <- (calm ?d)"
        " => (retract ?f) (assert (angry ?d)))",
        "(defrule insult (at ?c ?l) (at ?d&~?c ?l) ?f <- (angry ?c) ?g <- (calm ?d)"
        " => (retract ?f ?g) (assert (calm ?c) (sad ?d)))",
        "(defrule comfort (at ?c ?l) (at ?d&~?c ?l) (calm ?c) ?f <- (sad ?d)"
        " => (retract ?f) (assert (calm ?d)))",
        "(defrule recover ?f <- (sad ?c) => (retract ?f) (assert (calm ?c)))",
    ],
}


def clips_rate(name: str, size: int) -> float:
    import clips

    environment = clips.Environment()
    environment.strategy = clips.Strategy.RANDOM
    for rule in CLIPS_RULES[name]:
        environment.build(rule)
    for fact in workloads.WORKLOADS[name](size).facts:
        environment.eval(f"(progn (assert ({fact})) nil)")
    start, steps = time.process_time(), 0
    while (spent := time.process_time() - start) < 0.5:
        steps += environment.run(10 + steps // 4)
    environment.clear()
    return steps / spent


def their_rate(name: str, size: int) -> float:
    """In a process of its own, since a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(clips_rate, name, size).result()


def simulate(path: Path, runs: int, steps: int, engine: str = "auto") -> Usage:
    options = ("--runs", runs, "--steps", steps, "--seed", 1, "--jobs", 1, "--json")
    return measure(*PLAYPROOF, "simulate", path, *options, "--engine", engine)


def main(folder: Path) -> None:
    cases = [*((name, size) for name in CLIPS_RULES for size in SIZES), ("duel", 3)]
    idle, busy, peer = (defaultdict(list) for _ in range(3))
    for _ in range(ROUNDS):
        for case in cases:
            name, size = case
            path = folder / f"{name}{size}.cep"
            path.write_text(workloads.WORKLOADS[name](size).source())
            idle[case].append(simulate(path, 1, 1).cpu)
            steps = NATIVE_STEPS if size <= 10 else STEPS
            runs = steps // 130 if name == "duel" else 1
            busy[case].append(simulate(path, runs, steps, "auto" if size <= 10 else "python"))
            if name in CLIPS_RULES and size < SIZES[-1]:  # CLIPS takes minutes to load the last
                peer[case].append(their_rate(name, size))
    peer["duel", 3] = peer["social", 10]
    ours, theirs, peaks = {}, {}, {}
    print("workload        Playproof      CLIPS  peak MB")
    for case in cases:
        best = min(busy[case], key=lambda usage: usage.cpu)
        ours[case] = json.loads(best.output)["steps"] / (best.cpu - min(idle[case]))
        theirs[case], peaks[case] = max(peer[case], default=0), best.peak
        rates = f"{ours[case]:>11,.0f}" + (f"{theirs[case]:>11,.0f}" if peer[case] else " " * 11)
        print(f"{case[0]:<7}{case[1]:>7}{rates}{best.peak / 1e6:>9.0f}")
    least = {("walk", 10): 0.5, ("social", 10): 0.5, ("social", 100): 2, ("social", 1000): 30}
    targets = [
        (f"{name} {size}, times CLIPS", ours[name, size] / theirs[name, size], ">=", bound)
        for (name, size), bound in {**least, ("duel", 3): 0.4}.items()
    ]
    for name in CLIPS_RULES:
        # The smallest world runs on the other engine, so the step from it is no cost of growth.
        growth = max(ours[name, small] / ours[name, large] for small, large in pairwise(SIZES[1:]))
        targets.append((f"{name}, worst cost of a tenfold growth", growth, "<=", 2.5))
        targets.append((f"{name} 10,000, MB", peaks[name, 10_000] / 1e6, "<=", 300))
    short = simulate(folder / "social10.cep", 1, NATIVE_STEPS // 10).peak
    targets.append(("memory after 10 times the steps", peaks["social", 10] / short, "<=", 1.05))
    run = min(measure(*PLAYPROOF, "run", folder / "duel3.cep", "--seed", 1).wall for _ in range(9))
    report([*targets, ("`run` on duel 3, seconds in all", run, "<=", 0.3)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
