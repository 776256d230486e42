"""A propositional proof in LRAT, DRUP or TSTP, as a play."""

import re

from playproof.base.errors import PlayproofError
from playproof.base.source import Source
from playproof.catabot.propositional.game import PropositionalGame
from playproof.catabot.propositional.proof import mating
from playproof.logic.clauses import as_clause
from playproof.logic.tptp import parse_tptp
from playproof.solvers.lrat import read_proof
from playproof.solvers.rup import rebuild

_TSTP = re.compile(r"^[ \t]*(?:cnf|fof)\s*\(", re.M)
_ATOM = re.compile(r"p[1-9][0-9]{0,9}")


def play_of(game: PropositionalGame, source: Source) -> list[str]:
    """The matings that follow the proof. Raises InputError at a step that does not follow."""
    if _TSTP.search(source.text):
        return list(map(mating, rebuild(game.problem.clauses, _tstp_clauses(source))))
    return list(map(mating, read_proof(game.problem.clauses, source).steps))


def _tstp_clauses(source: Source) -> list[list[int]]:
    clauses = []
    for name, _, formula in parse_tptp(source).statements:
        clause = as_clause(formula)
        if clause is None or any(lit.args or not _ATOM.fullmatch(lit.predicate) for lit in clause):
            raise PlayproofError(f"{source.name}: {name} is not a clause over p1, p2 and so on")
        clauses.append([int(lit.predicate[1:]) * (1 if lit.positive else -1) for lit in clause])
    return clauses
