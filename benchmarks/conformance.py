"""The reference Ceptre's examples beside what it does on them: `conformance.py CLONE RECORD`.

CLONE is a checkout of chrisamaphone/interactive-lp, whose licence keeps it out of this project.
RECORD is a JSON list with each example's `path`, whether it `runs`, the number and total `weight`
of its first `moves`, and its `final_state` where there is only one.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

from playproof.base.errors import PlayproofError
from playproof.ceptre import Session, World, load


def first_moves(world: World) -> tuple[int, int]:
    """Links are left out, and sensors read nothing, as in the record."""
    position = world.setting.start()
    position.readings = None
    moves = [move for move in position.moves() if not move.rule.link]
    return len({move.label.partition(" #")[0] for move in moves}), sum(m.weight for m in moves)


def final_state(world: World) -> list[str]:
    sensors = dict.fromkeys(world.setting.clauses.sensors, list)
    session = Session(world, seed=0, limit=100_000, hooks=sensors)
    session.advance(auto=True)
    return session.state


def bare(fact: str) -> str:
    """The reference puts a fact that has arguments in parentheses."""
    mark, rest = "!" * fact.startswith("!"), fact.lstrip("!")
    return mark + (rest[1:-1] if rest.startswith("(") else rest)


def compare(path: Path, entry: dict[str, Any], tally: Counter[str]) -> str | None:
    world = load(path)
    tally["loaded"] += 1
    if entry["weight"] is not None:
        if (found := first_moves(world)) != (entry["moves"], entry["weight"]):
            return f"has {found[0]} moves of weight {found[1]}"
        tally["first moves agree"] += 1
    if entry["final_state"] is not None:
        if (state := final_state(world)) != sorted(map(bare, entry["final_state"])):
            return f"ends in {state}"
        tally["final states agree"] += 1
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("record", type=Path)
    arguments, tally = parser.parse_args(), Counter[str]()
    for entry in json.loads(arguments.record.read_text()):
        if entry["runs"]:
            tally["run in the reference"] += 1
            try:
                fault = compare(arguments.clone / entry["path"], entry, tally)
            except PlayproofError as error:
                fault = error.render()
            if fault:
                tally["differ"] += 1
                print(f"{entry['path']}: {fault}\n  recorded: {entry['note']}")
    print(", ".join(f"{count} {what}" for what, count in tally.items()))
    return bool(tally["differ"])


if __name__ == "__main__":
    raise SystemExit(main())
