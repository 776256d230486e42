import json
from pathlib import Path

import pytest

from playproof import catabot, sweeper
from playproof.base.errors import InvalidCertificate, PlayproofError
from playproof.bridges import SweeperLevel, from_sweeper
from playproof.verify import verify
from tests.sweeper.naive import random_board

SAMPLES = Path(__file__).parents[1] / "samples" / "bridges"


def won(level):
    """The claim that the checker draws from a win, after the level has been stored."""
    level = SweeperLevel.from_json(json.loads(json.dumps(level.to_json())))
    verdict = verify(level.certificate(catabot.solve(level.cnf).proof.moves()))
    assert verdict.valid, verdict.reason
    return verdict.claim


@pytest.mark.parametrize(
    ("colours", "rules"), [(2, ()), (3, ("blocks", "chains")), (3, ("dominant",))]
)
def test_exactly_the_forced_cells_have_levels(colours, rules):
    made = 0
    for seed in range(8):
        position = random_board(seed, colours, rules, hidden=5).position()
        grid, solutions = position.grid, list(position.solutions())
        for tile, mask in enumerate(position.candidates):
            if mask == grid.anything:
                level, values = (
                    from_sweeper(position, grid.cell(tile)),
                    {s[tile] for s in solutions},
                )
                assert (level is not None) == (len(values) == 1)
                if level:
                    assert level.colour == grid.palette[values.pop()]
                    assert won(level).endswith(level.claim)
                    made += 1
    assert made > 5


def test_the_hardest_deductions_of_real_positions(shared):
    tiers = set()
    for entry in json.loads((shared / "data/sweeper/positions.json").read_text()):
        position = sweeper.parse("\n".join(entry["rows"])).with_mines(entry["mines"])
        easy = sweeper.solve(position, tier="lp").forced
        for row, column, colour in [c for c in sweeper.solve(position).forced if c not in easy][:1]:
            level = from_sweeper(position, (row, column))
            assert level.colour == colour
            assert won(level).endswith(level.claim)
            tiers.add(position.mines is None)
    assert tiers == {True, False}


def test_a_stored_level_needs_every_catabot_and_a_whole_win():
    level = SweeperLevel.from_json(json.loads((SAMPLES / "sweeper-level.json").read_text()))
    assert won(level).endswith("(0,1) is safe")
    clauses = level.cnf.clauses
    for left_out in range(len(clauses)):
        rest = catabot.Cnf(clauses[:left_out] + clauses[left_out + 1 :])
        assert catabot.solve(rest).status == "satisfiable"
    assert level.cnf.names == {n + 1: f"(0,{n}) is a mine" for n in range(3)}
    with pytest.raises(InvalidCertificate, match="stops before it has won"):
        level.certificate(catabot.solve(level.cnf).proof.moves()[:-1])
    with pytest.raises(PlayproofError, match="names a clue or a clause"):
        SweeperLevel.from_json(level.to_json() | {"clauses": [999]})


def test_the_last_step_alone_gives_a_certificate_about_the_whole_position(tmp_path):
    position = sweeper.parse("1 . . . .\n. ? 2 ? ?\n. . . ? 2")
    (tmp_path / "position.txt").write_bytes(sweeper.dumps(position))
    level = from_sweeper(position, (1, 4), last_step=True)
    assert len(level.cnf.clauses) < len(from_sweeper(position, (1, 4)).cnf.clauses)
    stored = json.loads((SAMPLES / "sweeper-level-2.json").read_text())
    for each in (level, SweeperLevel.from_json(stored)):
        certificate = each.certificate(catabot.solve(each.cnf).proof.moves())
        verdict = verify(certificate, against=tmp_path / "position.txt")
        assert verdict.valid
        assert verdict.claim.endswith("(1,1) is a mine and (1,4) is a mine")
