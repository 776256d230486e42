"""How soon the sweeper page answers on an expert board, timed as the studio is.

python benchmarks/sweeper_page.py [--quick]
"""

import os
import sys
from urllib.parse import urljoin

from studio import clicking, report, studio, timed

from playproof import sweeper


def main():
    count = 10 if "--quick" in sys.argv else 40
    board = next(sweeper.generate(30, 16, mines=99, tier="rounding", seed=1))
    game, code = sweeper.Sweeper(board), sweeper.dumps(board, to="code").decode().strip()
    state, moves, hints = game.start(), [], []
    with studio() as page:
        page.goto(urljoin(page.url, f"/sweeper#/code/{code}"))
        while len(moves) < 2 * count:
            if len(moves) % 2:
                ask = clicking(page, page.locator(".ask"))
                hints.append(timed(page, ask, "document.querySelector('.hint')"))
            move = sweeper.hint(game, state).moves[0]
            state = game.apply(state, move)
            _, row, column, colour = move.split()
            tile = f'[data-cell="{row} {column}"]'
            page.get_by_role("button", name="Flag" if colour == "mine" else "Open").click()
            shown = f"/safe|flagged/.test(document.querySelector('{tile}').textContent)"
            moves.append(timed(page, clicking(page, page.locator(tile)), shown))
    report("A move on 30x16", moves[::2], 100)
    report("A move that also clears a hint", moves[1::2], 100)
    report("A hint on 30x16, after the first", hints[1:])
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
