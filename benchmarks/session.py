"""Steps a second through `Session.moves` and `Session.step`: `session.py GAME... --peer PYTHON`.

Each step lists the moves and makes one at random. PYTHON is an interpreter that has another
version of Playproof installed, which then does the same in the same run.
"""

import argparse
import subprocess
import time
from pathlib import Path
from random import Random

from playproof.ceptre import Session, load

LONGEST = 500  # steps of one play


def rate(game: Path, seconds: float) -> float:
    world, random, steps, start = load(game), Random(1), 0, time.process_time()
    while time.process_time() - start < seconds:
        session = Session(world, seed=steps)
        while session.steps < LONGEST and (moves := session.moves()):
            session.step(random.choice(moves).label)
        steps += session.steps
    return steps / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", type=Path)
    parser.add_argument("--peer")
    parser.add_argument("--seconds", type=float, default=2)
    arguments = parser.parse_args()
    for game in arguments.games:
        ours = rate(game, arguments.seconds)
        line = f"{game.stem:<14} {ours:>8.0f}"
        if arguments.peer:
            command = [arguments.peer, __file__, game, "--seconds", str(arguments.seconds)]
            theirs = float(subprocess.check_output(command, text=True).split()[-1])
            line += f"   peer {theirs:>6.0f}   {ours / theirs:.1f}x"
        print(line, flush=True)


if __name__ == "__main__":
    main()
