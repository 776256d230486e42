"""Proofs in files, turned back into plays."""

import re

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import Source
from playproof.base.stored import parse_json
from playproof.catabot.games import AnyGame, build_game, proof_of
from playproof.catabot.kernel.deduction.game import DeductionGame
from playproof.catabot.kernel.deduction.proofs import DEDUCTION, read_deduction
from playproof.catabot.kernel.first_order import refutation as first_order
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.kernel.first_order.clausification import check_clause_form
from playproof.catabot.kernel.first_order.game import FirstOrderGame
from playproof.catabot.kernel.propositional import PropositionalGame
from playproof.catabot.kernel.refutations import REFUTATION, mating, read_refutation
from playproof.logic.clauses import as_clause
from playproof.logic.tptp import parse_tptp
from playproof.play import history
from playproof.proof.certificate import Certificate
from playproof.proof.lrat import read_proof
from playproof.proof.rup import rebuild

_TSTP = re.compile(r"^[ \t]*(?:cnf|fof)\s*\(", re.M)
_ATOM = re.compile(r"p[1-9][0-9]{0,9}")


def read_play(game: AnyGame, path: StrPath) -> list[str]:
    """The winning moves in an LRAT, DRUP or TSTP file, a certificate or a saved play.

    Raises InvalidCertificate if they do not win this game.
    """
    source = Source.read(path)
    moves = open_play(path)[1] if _is_json(source) else _moves_in(game, source)
    proof_of(game, moves, source.name)
    return moves


def open_play(path: StrPath) -> tuple[AnyGame, list[str]]:
    """The game and the moves of a saved play or a certificate, which carry their own problem."""
    source = Source.read(path)
    if not _is_json(source):
        raise PlayproofError(f"{source.name} does not carry its problem, so name that too")
    if parse_json(source.text, source.name).value.get("format") == history.FORMAT:
        saved = history.SavedPlay.read(path)
        return build_game(saved.kind, saved.setup), saved.moves
    certificate = Certificate.read(path)
    if certificate.kind == REFUTATION:
        refutation = read_refutation(certificate)
        return PropositionalGame(refutation.problem), refutation.moves()
    if certificate.kind == DEDUCTION:
        deduction = read_deduction(certificate)
        return DeductionGame(deduction.problem), deduction.moves()
    if certificate.kind == first_order.KIND:
        form = ClauseForm.from_json(certificate.problem, certificate.evidence)
        check_clause_form(form)
        return FirstOrderGame(form), certificate.evidence["moves"].texts()
    raise PlayproofError(f"{source.name} holds a {certificate.kind}, which is no catabot proof")


def _is_json(source: Source) -> bool:
    return source.text.lstrip().startswith("{")


def _moves_in(game: AnyGame, source: Source) -> list[str]:
    if isinstance(game, FirstOrderGame):
        from playproof.catabot.first_order.tstp import play_of_tstp

        return play_of_tstp(game, source)
    if not isinstance(game, PropositionalGame):
        raise PlayproofError(f"{source.name} is neither a certificate nor a saved play")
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
