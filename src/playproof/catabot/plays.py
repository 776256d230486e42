"""Proofs in files, turned back into plays."""

import os
import warnings

from playproof.base.errors import PlayproofError
from playproof.base.files import StrPath, decode, read_bytes
from playproof.base.source import Source
from playproof.base.stored import parse_json
from playproof.catabot.followed import Followed
from playproof.catabot.games import build_game, kind_named, kinds
from playproof.catabot.protocols import AnyGame
from playproof.catabot.replaying import proof_of
from playproof.logic.inputs import ReadingWarning
from playproof.play import history
from playproof.proof.certificate import Certificate
from playproof.solvers.drup import binary_drat


def read_play(game: AnyGame, path: StrPath) -> list[str]:
    """The moves that win `game` by following the proof in the file at `path`.

    The file is LRAT, DRUP, DRAT (text or binary), TSTP, a certificate or a saved play. Where the
    machine has to fill a gap in a TSTP proof, a ReadingWarning says so. A proof that does not win
    this game raises InvalidCertificate, or InputError at the step that is at fault.
    """
    followed = follow_file(game, path)
    for gap in followed.gaps:
        warnings.warn(gap.render(), ReadingWarning, stacklevel=2)
    return followed.moves


def follow_file(game: AnyGame, path: StrPath, *, extend: bool = False) -> Followed:
    """As `read_play`, with the gaps as data. With `extend`, the game may gain catabots."""
    source = _proof_source(path)
    if _is_json(source):
        own, moves = open_play(path)
        fits = extend and kind_named(game.kind).has_same_problem(game, own)
        followed = Followed(own if fits else game, moves)
    else:
        followed = kind_named(game.kind).read_proof(game, source, extend=extend)
    proof_of(followed.game, followed.moves, source.name)
    return followed


def open_play(path: StrPath) -> tuple[AnyGame, list[str]]:
    """The game and the moves of a saved play or a certificate, which carry their own problem."""
    source = _proof_source(path)
    if not _is_json(source):
        raise PlayproofError(f"{source.name} does not carry its problem, so name that too")
    if parse_json(source.text, source.name).value.get("format") == history.FORMAT:
        saved = history.SavedPlay.read(path)
        return build_game(saved.kind, saved.setup), saved.moves
    certificate = Certificate.read(path)
    for kind in kinds():
        if kind.holds_play(certificate):
            return kind.open_certificate(certificate)
    raise PlayproofError(f"{source.name} holds a {certificate.kind}, which is no catabot proof")


def _proof_source(path: StrPath) -> Source:
    name, data = os.fspath(path), read_bytes(path)
    return binary_drat(data, name) or Source(decode(data, name), name)


def _is_json(source: Source) -> bool:
    return source.text.lstrip().startswith("{")
