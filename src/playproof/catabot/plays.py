"""Proofs in files, turned back into plays."""

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath
from playproof.base.source import Source
from playproof.base.stored import parse_json
from playproof.catabot.games import build_game, kind_named, kinds
from playproof.catabot.protocols import AnyGame
from playproof.catabot.replaying import proof_of
from playproof.play import history
from playproof.proof.certificate import Certificate


def read_play(game: AnyGame, path: StrPath) -> list[str]:
    """The winning moves in an LRAT, DRUP or TSTP file, a certificate or a saved play.

    Raises InvalidCertificate if they do not win this game.
    """
    source = Source.read(path)
    if _is_json(source):
        moves = open_play(path)[1]
    else:
        moves = kind_named(game.kind).read_proof(game, source)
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
    for kind in kinds():
        if kind.certificate == certificate.kind:
            return kind.open_certificate(certificate)
    raise PlayproofError(f"{source.name} holds a {certificate.kind}, which is no catabot proof")


def _is_json(source: Source) -> bool:
    return source.text.lstrip().startswith("{")
