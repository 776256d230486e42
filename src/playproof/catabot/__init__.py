"""Logic problems as games, and winning plays as checked proofs."""

from typing import TYPE_CHECKING

from playproof.logic.exports import lazy_exports

if TYPE_CHECKING:
    from playproof.catabot.campaigns import campaign
    from playproof.catabot.derived import DerivedRule
    from playproof.catabot.games import build_game, game_of, replay, score, stars
    from playproof.catabot.kernel.deduction.bodies import Sequent
    from playproof.catabot.kernel.problems import as_sequent, parse_problem, read_problem
    from playproof.catabot.kernel.protocols import Proof, ProofGame
    from playproof.catabot.machine import Hint, hint, solve
    from playproof.catabot.plays import read_play
    from playproof.catabot.propositional.generator import Settings, generate
    from playproof.catabot.records import Level, Solution, Split
    from playproof.catabot.splitting import join, split
    from playproof.logic.dimacs import Cnf

__all__ = [
    "Cnf",
    "DerivedRule",
    "Hint",
    "Level",
    "Proof",
    "ProofGame",
    "Sequent",
    "Settings",
    "Solution",
    "Split",
    "as_sequent",
    "build_game",
    "campaign",
    "game_of",
    "generate",
    "hint",
    "join",
    "parse_problem",
    "read_play",
    "read_problem",
    "replay",
    "score",
    "solve",
    "split",
    "stars",
]

_HOMES = {
    "campaigns": "campaign",
    "derived": "DerivedRule",
    "games": "build_game game_of replay score stars",
    "kernel.deduction.bodies": "Sequent",
    "kernel.problems": "Cnf as_sequent parse_problem read_problem",
    "kernel.protocols": "Proof ProofGame",
    "machine": "Hint hint solve",
    "plays": "read_play",
    "propositional.generator": "Settings generate",
    "records": "Level Solution Split",
    "splitting": "join split",
}

if not TYPE_CHECKING:
    __getattr__ = lazy_exports(
        __name__, {name: home for home, names in _HOMES.items() for name in names.split()}
    )
