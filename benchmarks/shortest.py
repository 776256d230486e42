"""Proof lengths and times of the propositional machine player: `shortest.py DATA`.

DATA is a folder with levels.json, problems.json and dimacs/. Levels are set beside their known
optima and Prover9's recorded lengths. DIMACS problems are set beside E, which is run here.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

from measuring import measure

from playproof import catabot

EXACT_UP_TO = 12  # steps


def timed(work, *arguments, **options):
    start = time.process_time()
    return work(*arguments, **options), time.process_time() - start


def levels(data, seconds):
    """Prints the levels, and gives the names of those that miss their target."""
    missed, slowest, totals = [], 0.0, [0, 0]
    print("level            steps  bound  best known  Prover9  CPU s")
    for level in json.loads((data / "levels.json").read_text()):
        problem = catabot.Cnf.of(level["clauses"])
        found, cpu = timed(catabot.solve, problem, shortest=True, seconds=seconds)
        name, best, theirs = level["name"], level["best_known"], level["prover9_steps"]
        exact = found.optimal and found.steps == best
        if found.steps > theirs or (best <= EXACT_UP_TO and not exact):
            missed.append(name)
        if best <= EXACT_UP_TO:
            slowest = max(slowest, cpu)
        if re.fullmatch(r"Level_([7-9]|\d\d)", name):
            totals = [totals[0] + found.steps, totals[1] + theirs]
        if best > 7 or name.startswith("Level_7"):
            print(f"{name:16}{found.steps:6}{found.lower_bound:7}{best:12}{theirs:9}{cpu:7.2f}")
    print(f"Original levels 7-50: {totals[0]} steps, against Prover9's {totals[1]}.")
    print(f"Slowest level of up to {EXACT_UP_TO} steps: {slowest:.3f} CPU s.\n")
    return missed


def run_e(problem, seconds):
    """E's verdict and its CPU time. Its `--auto` mode can abort on such input."""
    if shutil.which("eprover") is None:
        return "absent", 0.0
    clauses = (" | ".join("~" * (n < 0) + f"p{abs(n)}" for n in each) for each in problem.clauses)
    text = "".join(f"cnf(c{n}, axiom, {clause}).\n" for n, clause in enumerate(clauses))
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "problem.p")).write_text(text)
        run = measure("eprover", "--satauto", "-s", f"--cpu-limit={seconds}", path, check=False)
    status = re.search(r"SZS status (\w+)", run.output)
    return status[1] if status else "no answer", run.cpu


def problems(data, seconds):
    missed = []
    print("problem              CPU s  steps  shortened  bound  levels  Prover9  E CPU s  E")
    for entry in json.loads((data / "problems.json").read_text()):
        if not entry["path"].endswith(".cnf"):
            continue
        name, problem = Path(entry["path"]).stem, catabot.read_problem(data / entry["path"])
        found, cpu = timed(catabot.solve, problem)
        if found.status != ("proved" if entry["status"] == "Unsatisfiable" else "satisfiable"):
            missed.append(name)
        columns = f"{'':>7}{found.status:>26}"
        if found.proof:
            short = catabot.solve(problem, shortest=True, seconds=seconds)
            count = len(catabot.split(problem).levels)
            columns = f"{found.steps:7}{short.steps:11}{short.lower_bound:7}{count:8}"
        verdict, theirs = run_e(problem, seconds)
        recorded = entry["prover9"].get("steps") or "-"
        print(f"{name:20}{cpu:6.2f}{columns}{recorded:>9}{theirs:9.2f}  {verdict}", flush=True)
    return missed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seconds", type=int, default=2, help="for each search [default: 2]")
    options = parser.parse_args()
    catabot.solve(catabot.Cnf.of([[1], [-1]]))  # so that no timing includes the imports
    missed = levels(options.data, options.seconds) + problems(options.data, options.seconds)
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
