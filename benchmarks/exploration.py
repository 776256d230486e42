"""Exhaustive search: `python benchmarks/exploration.py`.

It runs `explore` beside Maude's `search` on blocks world, `explore` on a large Sokoban level, and
`solve` on Pig to 100. Times are those of the whole process. Memory is the peak, less that of
blocks 1, over the states.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import workloads
from measuring import PLAYPROOF, Usage, measure, report

STATES = {1: 2, 6: 7057, 8: 695_417}
PIG = Path(__file__).parents[1] / "tests/ceptre/games/pig.cep"
PIG_ODDS = 0.530593  # that the first player wins (Neller and Presser 2004)

SOKOBAN = """
nat : type.  #builtin NAT nat.
dir : type = north | south | east | west.
next dir nat nat nat nat : bwd.
next east X Y (X + 1) Y.  next west (X + 1) Y X Y.
next south X Y X (Y + 1).  next north X (Y + 1) X Y.
man nat nat : pred.  box nat nat : pred.  clear nat nat : pred.  goal nat nat : pred.
solved : pred.
stage play = {
  walk : man X Y * D : dir * next D X Y U V * clear U V -o man U V * clear X Y.
  push : man X Y * D : dir * next D X Y U V * box U V * next D U V A B * clear A B
    -o man U V * box A B * clear X Y.
  done [priority 1] : man _ _ * ~(goal X Y * ~box X Y) -o solved.
}
#interactive play.
"""
LEVEL = ("#------#", "-$--#-$-", "--.--.--", "-#-@----", "--.$-.--", "-$----##", "##--####")
SQUARES = {"-": ["clear"], ".": ["clear", "goal"], "$": ["box"], "@": ["man"], "#": []}

MAUDE = """
mod BLOCKS is
  sorts Block State .
  ops {blocks} : -> Block .
  op none : -> State .
  op __ : State State -> State [assoc comm id: none] .
  op on : Block Block -> State .
  ops table clear holding : Block -> State .
  ops free never : -> State .
  vars X Y : Block .
  rl on(X, Y) clear(X) free => clear(Y) holding(X) .
  rl table(X) clear(X) free => holding(X) .
  rl holding(X) clear(Y) => on(X, Y) clear(X) free .
  rl holding(X) => table(X) clear(X) free .
endm
search free {start} =>* never .
quit
"""


def explore_both(folder: Path, size: int) -> tuple[Usage, Usage]:
    blocks = workloads.names("b", size)
    start = " ".join(f"table({block}) clear({block})" for block in blocks)
    (folder / "b.cep").write_text(workloads.blocks(size).source())
    (folder / "b.maude").write_text(MAUDE.format(blocks=" ".join(blocks), start=start))
    ours = measure(*PLAYPROOF, "explore", folder / "b.cep", "--json")
    theirs = measure("maude", "-no-banner", folder / "b.maude")
    counts = json.loads(ours.output)["states"], int(re.findall(r"states: (\d+)", theirs.output)[0])
    if counts != (STATES[size], STATES[size]):
        sys.exit(f"blocks {size} has {STATES[size]} states, but the two found {counts}")
    return ours, theirs


def sokoban(folder: Path) -> list[tuple[str, float, str, float]]:
    facts = [
        f"{predicate} {x} {y}"
        for y, row in enumerate(LEVEL)
        for x, square in enumerate(row)
        for predicate in SQUARES[square]
    ]
    (folder / "s.cep").write_text(f"{SOKOBAN}#trace _ play {{{', '.join(facts)}}}.")
    usage = measure(*PLAYPROOF, "explore", folder / "s.cep", "--goal", "solved", "--json")
    found = json.loads(usage.output)
    moves, stuck = len(found["goal"]["moves"]), found["goal"]["stuck"]
    print(f"Sokoban: {found['states']:,} states, {stuck:,} of them stuck; solved in {moves} steps.")
    return [
        ("Sokoban, millions of states", found["states"] / 1e6, ">=", 5),
        ("Sokoban with its soft-locks, seconds", usage.cpu, "<=", 40),
    ]


def pig() -> list[tuple[str, float, str, float]]:
    usage = measure(*PLAYPROOF, "solve", PIG, "--json")
    found = json.loads(usage.output)
    odds = (found["value"] + 1) / 2
    print(f"Pig to 100: {odds:.6f}, from {found['states']:,} states in {usage.cpu:.1f} s.")
    return [("Pig to 100, millionths from the known value", abs(odds - PIG_ODDS) * 1e6, "<=", 0.5)]


def main(folder: Path) -> None:
    print("blocks   states  Playproof s  Maude s")
    usages = {}
    for size, states in STATES.items():
        ours, theirs = usages[size] = explore_both(folder, size)
        print(f"{size:>6}{states:>9,}{ours.cpu:>13.2f}{theirs.cpu:>9.2f}", flush=True)
    pairs = zip(usages[8], usages[1], strict=True)
    each = [(large.peak - small.peak) / STATES[8] for large, small in pairs]
    print(f"Maude takes {each[1]:,.0f} bytes a state.")
    print(f"With Python and wasmtime themselves, ours takes {ours.peak / STATES[8]:,.0f}.")
    report(
        [
            ("blocks 8, times faster than Maude", theirs.cpu / ours.cpu, ">=", 12),
            ("bytes a state", each[0], "<=", 80),
            *sokoban(folder),
            *pig(),
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
