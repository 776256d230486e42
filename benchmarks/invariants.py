"""How many invariants of real games `prove` settles, each within a time limit.

Give the folder of the games. Its `invariants.txt` has lines `game|holds|pattern`, and every
`#never` of a game in it is taken to hold. Each certificate is verified too.
"""

import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from playproof.ceptre import load, prove
from playproof.verify import verify


def invariants(folder: Path) -> Iterator[tuple[Path, bool, str]]:
    for line in (folder / "invariants.txt").read_text().splitlines():
        game, holds, pattern = line.split("|")
        yield folder / f"{game}.cep", holds == "true", pattern
    for path in sorted(folder.glob("*.cep")):
        for invariant in load(path).setting.invariants:
            yield path, True, invariant.pattern.text


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seconds", default=12.0, show_default=True, help="For each invariant.")
@click.option("--game", "games", multiple=True, help="Only this game.")
def main(folder: Path, seconds: float, games: tuple[str, ...]) -> None:
    tally: Counter[str] = Counter()
    for path, holds, pattern in invariants(folder):
        if games and path.stem not in games:
            continue
        began = time.process_time()
        proof = prove(load(path, never=[pattern]), seconds=seconds)
        proving = time.process_time() - began
        if proof.verdict == "unknown":
            outcome = "unknown"
        elif holds != (proof.verdict == "proved"):
            outcome = "WRONG"
        elif proof.certificate is None:
            outcome = "settled by Z3"
        else:
            outcome = "settled and verified" if verify(proof.certificate).valid else "WRONG"
        checking = time.process_time() - began - proving
        tally[outcome] += 1
        print(
            f"{path.stem:13}{pattern[:44]:46}{proving:5.1f} s{checking:5.1f} s  {proof.verdict}",
            end=" ",
        )
        print("; ".join(proof.findings[0].reasons), flush=True)
    print(f"Of {tally.total()}: " + ", ".join(f"{n} {what}" for what, n in tally.most_common()))


if __name__ == "__main__":
    main()
