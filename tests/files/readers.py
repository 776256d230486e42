"""Each stored sample, with the public call that opens it. The results can be compared."""

from pathlib import Path

from playproof import catabot, sweeper
from playproof.base.source import Source
from playproof.base.stored import read_json
from playproof.bridges.answers import read_answer
from playproof.catabot.derived import load_rules
from playproof.catabot.plays import open_play
from playproof.catabot.records import Split, load_levels
from playproof.logic.dimacs import parse_dimacs
from playproof.play.history import Play, SavedPlay
from playproof.verify import verify

SAMPLES = Path(__file__).parents[1] / "samples"
CLAUSES = catabot.read_problem(SAMPLES / "formats/problem.cnf")
FORMULAS = catabot.read_problem(SAMPLES / "formats/problem.p")


def problem(path, level=None):
    found = catabot.read_problem(path, level=level)
    if isinstance(found, catabot.Cnf):
        return found.clauses, dict(found.names), [warning.message for warning in found.warnings]
    return found.statements, found.lemmas, [warning.message for warning in found.warnings]


def proof_of(proved):
    game = catabot.game_of(proved)
    return lambda path: catabot.read_play(game, path)


def board(path):
    found = sweeper.read(path)
    return found, getattr(found, "letters", {})


def catabot_play(path):
    game, moves = open_play(path)
    return game.view(catabot.replay(game, moves))


def sweeper_play(path):
    play = Play.resume(SavedPlay.read(path), "sweeper", sweeper.Sweeper.from_setup)
    return play.game.view(play.state)


def split(path):
    whole = Split.from_json(read_json(path))
    return catabot.join(whole, {level.name: level.solution for level in whole.levels}).text()


def levels(path):
    games = (catabot.build_game(level.game, level.setup) for level in load_levels(read_json(path)))
    return [game.view(game.start()) for game in games]


BOARDS = [
    "formats/board.txt",
    "formats/colours.txt",
    "formats/board.mine",
    "formats/board.rawvf",
    "formats/tatham.txt",
    "sweeper-board.txt",
    "sweeper-code.txt",
]
CERTIFICATES = [
    "catabot/refutation.json",
    "catabot/model.json",
    "catabot/deduction.json",
    "catabot/countermodel.json",
    "first_order/refutation.json",
    "first_order/model.json",
    "sweeper-deduction.json",
    "sweeper-ambiguity.json",
    "ceptre-exhaustion-v1.json",
    "formats/run.json",
    "formats/counts.json",
    "formats/numbers.json",
    "formats/sums.json",
    "formats/cell.json",
]
READERS = {
    "formats/problem.cnf": problem,
    "formats/problem.p": problem,
    "formats/problem.txt": problem,
    "formats/levels.json": lambda path: problem(path, "Café 1"),
    "formats/lemmas.cnf": lambda path: parse_dimacs(Source.read(path)).clauses,
    "formats/proof.lrat": proof_of(CLAUSES),
    "formats/proof.drup": proof_of(CLAUSES),
    "formats/propositional.tstp": proof_of(CLAUSES),
    "formats/proof.tstp": proof_of(FORMULAS),
    "formats/model.txt": lambda path: read_answer(CLAUSES, path),
    "formats/circuit.bench": lambda path: sweeper.compile_circuit(Source.read(path)),
    "formats/board.mbf": board,
    **dict.fromkeys(BOARDS, board),
    **dict.fromkeys(CERTIFICATES, verify),
    "catabot/propositional.play.json": catabot_play,
    "catabot/deduction.play.json": catabot_play,
    "first_order/play.json": catabot_play,
    "sweeper-play.json": sweeper_play,
    "catabot/propositional-split/split.json": split,
    "catabot/deduction-split/split.json": split,
    "first_order/split.json": split,
    "catabot/deduction-split/level-001.json": levels,
    "catabot/rules.json": lambda path: load_rules(read_json(path)),
}
TEXTS = [name for name in READERS if not name.endswith(".mbf")]
