"""Real games beside OpenSpiel's C++ and an earlier release of Playproof, as ratios in one run."""

import argparse
import json
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import process_time

import pyspiel
import workloads
from measuring import measure, report

RATES = Path(__file__).with_name("rates.py")
FIND_EXAMPLES = "import playproof.ceptre as package; print(package.__path__[0])"
WORKLOADS = (("duel", 3), ("social", 10), ("social", 1000), ("walk", 10), ("walk", 1000))
OPEN_SPIEL = {"tictactoe": "tic_tac_toe", "connect4": "connect_four"}
#: How many times as fast as the earlier release each must play.
TARGETS = {"tictactoe": 100, "connect4": 100, "tragedy": 100, "social 10": 10}
TARGETS |= {"skirmish": 40, "duel 3": 40, "story": 40}


def rate(kind: str, program: Path, python: object = sys.executable) -> float:
    return json.loads(measure(python, RATES, kind, program).output)


def repeated(work: Callable[[], int]) -> float:
    """`work` says how many playouts it made."""
    playouts, start = 0, process_time()
    while process_time() - start < 0.8:
        playouts += work()
    return playouts / (process_time() - start)


def their_playouts(name: str) -> float:
    """Python cannot call the evaluator, but a search of one simulation calls it once."""
    game = pyspiel.load_game(name)
    bot = pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(10_000, 1), 2, 1, 10, False, 1, False
    )
    return repeated(lambda: 10_000 * bot.mcts_search(game.new_initial_state()).explore_count)


def their_search() -> float:
    game = pyspiel.load_game("connect_four")
    bot = pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(1, 1), 2, 1000, 1000, False, 1, False
    )

    def play() -> int:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(bot.step(state))
        return 1000 * state.move_number()

    return repeated(play)


def programs(arguments: argparse.Namespace, folder: Path) -> dict[str, Path]:
    found = {path.stem: path for path in sorted(arguments.games.glob("*.cep"))}
    earlier = Path(measure(arguments.earlier, "-c", FIND_EXAMPLES).output.strip())
    found["skirmish"] = earlier / "examples/skirmish.cep"
    if arguments.tragedy:
        found["tragedy"] = arguments.tragedy
    for name, size in WORKLOADS:
        path = found[f"{name} {size}"] = folder / f"{name}{size}.cep"
        path.write_text(workloads.WORKLOADS[name](size).source())
    return found


def main(arguments: argparse.Namespace, folder: Path) -> None:
    paths, ratios, targets = programs(arguments, folder), {}, []
    print("program        playouts a second      earlier    ratio")
    for name, path in paths.items():
        now, earlier = rate("playouts", path), rate("playouts", path, arguments.earlier)
        ratios[name] = now / earlier
        print(f"{name:<14}{now:>18,.0f}{earlier:>13,.0f}{ratios[name]:>9.1f}", flush=True)
        if name in OPEN_SPIEL:
            ratio = now / their_playouts(OPEN_SPIEL[name])
            targets.append((f"{name}, times OpenSpiel", ratio, ">=", 1.5))
    named = [name for name in TARGETS if name in paths]
    targets += [(f"{name}, times the earlier", ratios[name], ">=", TARGETS[name]) for name in named]
    targets.append(("the median of all", statistics.median(ratios.values()), ">=", 60))
    targets.append(("the least of all", min(ratios.values()), ">=", 0.9))
    search = rate("search", paths["connect4"]) / their_search()
    targets.append(("tree search on connect4, times OpenSpiel", search, ">=", 0.5))
    for name in ("connect4", "story"):
        ratio = rate("session", paths[name]) / rate("session", paths[name], arguments.earlier)
        targets.append((f"Session on {name}, times the earlier", ratio, ">=", 10))
    slowest = max(rate("compiling", paths[name]) for name in named)
    report([*targets, ("the slowest compilation, seconds", slowest, "<=", 1)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "games", type=Path, help="a folder with tictactoe.cep, connect4.cep and more"
    )
    parser.add_argument("earlier", help="a Python in which the earlier release is installed")
    parser.add_argument("--tragedy", type=Path, help="tragedy.cep of the reference implementation")
    with tempfile.TemporaryDirectory() as name:
        main(parser.parse_args(), Path(name))
