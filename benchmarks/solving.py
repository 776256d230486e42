"""`solve` on games with known values, beside OpenSpiel: `python benchmarks/solving.py`.

Times are the CPU seconds of whole processes. The peer is OpenSpiel's value iteration.
"""

import json
import sys
import tempfile
from pathlib import Path

from measuring import PLAYPROOF, measure, report

GAMES = Path(__file__).parents[1] / "tests/ceptre/games"
PIG = (GAMES / "pig.cep", "--goal", "winner ann")

PEER = """
import pyspiel
from open_spiel.python.algorithms.value_iteration import value_iteration
game = pyspiel.load_game({game!r})
print(value_iteration(game, -1, 1e-7, cyclic_game={cyclic})[str(game.new_initial_state())])
"""


def solved(name: str, known: float, *arguments: object) -> float:
    usage = measure(*PLAYPROOF, "solve", *arguments, "--json")
    answer = json.loads(usage.output)
    if abs(answer["value"] - known) > 5e-7:
        sys.exit(f"{name} has the value {known}, and solve gave {answer['value']}")
    print(
        f"{name:<12} {answer['value']:>9.6f} {answer['states']:>10,} states "
        f"{usage.cpu:>6.1f} s {usage.peak >> 20:>6,} MB  {answer['engine']}"
    )
    return usage.cpu


def main() -> None:
    ours = solved("tictactoe", 0, GAMES / "tictactoe.cep")
    theirs = measure(sys.executable, "-c", PEER.format(game="tic_tac_toe", cyclic=False)).cpu
    print(f"{'':<12} OpenSpiel takes {theirs:.1f} s, {theirs / ours:.1f} times as long")
    solved("kuhn", -1 / 18, GAMES / "kuhn.cep")
    solved("pig to 20", 0.615559, *PIG, "--trace", 2)
    with tempfile.TemporaryDirectory() as folder:
        proof = Path(folder, "value.json")
        solved("  certified", 0.615559, *PIG, "--trace", 2, "--proof", proof)
        print(f"{'':<12} verify takes {measure(*PLAYPROOF, 'verify', proof).cpu:.1f} s")
    whole = solved("pig to 100", 0.530593, *PIG)
    report([("Pig to 100 within the default limit, seconds", whole, "<=", 120)])


if __name__ == "__main__":
    main()
