"""`explore` beside Maude's `search`, on blocks world: `python benchmarks/exploration.py`.

Times are those of the whole process. Memory is the peak, less that of blocks 1, over the states.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import workloads
from measuring import PLAYPROOF, Usage, measure, report

STATES = {1: 2, 4: 125, 5: 866, 6: 7057, 7: 65_990, 8: 695_417}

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


def main(folder: Path) -> None:
    print("blocks   states  Playproof s  Maude s")
    usages = {}
    for size, states in STATES.items():
        ours, theirs = usages[size] = explore_both(folder, size)
        print(f"{size:>6}{states:>9,}{ours.cpu:>13.2f}{theirs.cpu:>9.2f}", flush=True)
    pairs = zip(usages[8], usages[1], strict=True)
    each = [(large.peak - small.peak) / STATES[8] for large, small in pairs]
    print(f"Maude takes {each[1]:,.0f} bytes a state.")
    report(
        [
            ("blocks 8, times faster than Maude", theirs.cpu / ours.cpu, ">=", 3),
            ("bytes a state", each[0], "<=", 250),
            ("bytes a state, with the interpreter itself", ours.peak / STATES[8], "<=", 250),
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
