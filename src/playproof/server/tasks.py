"""What workers do for the crowd. These functions touch neither the database nor the web."""

import json
import re
import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playproof import catabot
from playproof.base.errors import InputError, LimitReached, PlayproofError
from playproof.base.source import Source
from playproof.base.stored import Json
from playproof.base.words import counted
from playproof.catabot.kernel.problems import AnyProblem
from playproof.catabot.machine import solve_level
from playproof.catabot.records import Level, Solution, Split
from playproof.catabot.splitting import join_with_shares
from playproof.logic.reading import problem_in
from playproof.logic.tptp import Library
from playproof.proof.certificate import Certificate
from playproof.store.outcome import LATER, READY, SPLIT, Outcome
from playproof.verify import verify

MAX_LEVELS = 50_000
_DAILY_STEPS = (5, 9)
_MAX_EXAMPLE_BYTES = 256 * 2**10


class Upload(NamedTuple):
    name: str
    text: str
    includes: Mapping[str, str]
    format: str
    game: str
    method: str
    seconds: float


class _Attached(Library):
    """Finds an include by its last name alone, among the files that came with the upload."""

    def find(self, file: str, beside: Path | None) -> Path | None:
        return super().find(_last_name(file), None)


def _last_name(path: str) -> str:
    return re.sub(r"[^\w.+^=-]", "_", re.split(r"[/\\]", path)[-1], flags=re.A)[:100] + ".ax"


def read(upload: Upload) -> AnyProblem:
    name = re.sub(r"[/\\]|^\.+$", "_", upload.name)
    if upload.format != "tptp":
        problem = catabot.parse_problem(upload.text, format=upload.format, name=name)
    else:
        problem = _read_tptp(Source(upload.text, name), upload.includes)
    if upload.game == "resolution":
        return problem
    return catabot.as_sequent(problem, classical=upload.game == "deduction")


def _read_tptp(source: Source, includes: Mapping[str, str]) -> AnyProblem:
    if not includes:
        return catabot.parse_problem(source.text, format="tptp", name=source.name)
    with TemporaryDirectory(prefix="playproof-") as folder:
        library, names = _Attached.confined_to(folder), dict[str, str]()
        for name, text in includes.items():
            path = library.folders[0] / _last_name(name)
            if names.setdefault(str(path), name) != name:
                raise PlayproofError(f"the includes {names[str(path)]} and {name} are named alike")
            path.write_text(text, encoding="utf-8")
        try:
            return problem_in(source, syntax="tptp", library=library)
        except InputError as error:
            renamed = (d._replace(file=names.get(d.file, d.file)) for d in error.diagnostics)
            raise InputError(renamed) from None


def level_row(level: Level, number: int | None) -> dict[str, Json]:
    return {
        "name": level.name,
        "number": number,
        "kind": level.game,
        "setup": level.setup,
        "par": level.par,
        "solution": list(level.solution),
        "lesson": level.lesson,
        "confirmed": level.confirmed,
        "difficulty": float(level.par or 0),
    }


def daily_level(date: str) -> dict[str, Json]:
    """The seed is secret, so that nobody can practise tomorrow's level."""
    settings = catabot.Settings(steps=_DAILY_STEPS)
    level = next(catabot.generate(1, seed=secrets.randbits(62), settings=settings))
    return level_row(level._replace(name=f"daily-{date}"), None)


def split(upload: Upload) -> Outcome:
    problem = read(upload)
    whole = catabot.split(problem, method=upload.method, seconds=upload.seconds)
    if isinstance(whole, Solution):
        return _without_levels(whole, problem)
    if len(whole.levels) > MAX_LEVELS:
        raise LimitReached(f"it makes {len(whole.levels)} levels, and the limit is {MAX_LEVELS}")
    rows = [_crowd_row(level, number) for number, level in enumerate(whole.levels, 1)]
    documents = {SPLIT: json.dumps(whole.to_json())}
    return Outcome("open", "", documents, kind=whole.game, method=whole.method, levels=rows)


def _crowd_row(level: Level, number: int) -> dict[str, Json]:
    row = level_row(level, number)
    row["queue"] = READY if level.confirmed and not level.needs else LATER
    row |= {"best_length": None, "best_moves": None, "best_by": None}
    game = catabot.build_game(level.game, level.setup)
    if game.outcome(game.start()) is not None:  # nothing is left for a player to do
        row |= {"queue": None, "best_length": 0, "best_moves": [], "best_by": "machine"}
    return row


def _without_levels(solution: Solution, problem: AnyProblem) -> Outcome:
    documents = {} if solution.model is None else {"model": json.dumps(solution.model)}
    if solution.evidence is None:
        return Outcome(solution.status, solution.reason, documents)
    text = solution.evidence.dumps()
    return Outcome(solution.status, _checked(text, problem), {**documents, "certificate": text})


def _checked(text: str, problem: AnyProblem) -> str:
    """The claim of a certificate, as it will be downloaded, about the problem as uploaded."""
    certificate = Certificate.parse(text)
    verdict = verify(certificate)
    if not verdict.valid:
        raise PlayproofError(f"the evidence does not check: {verdict.reason}")
    if certificate.problem.value != json.loads(json.dumps(problem.to_json())):
        raise PlayproofError("the evidence is about another problem than the one uploaded")
    return verdict.claim


def assemble(upload: Upload, split_text: str, plays: Mapping[str, Sequence[str]]) -> Outcome | None:
    """The checked proof, or None if it still needs one of the unconfirmed levels."""
    whole = Split.from_json(json.loads(split_text))
    try:
        proof, shares = join_with_shares(whole, plays)
    except PlayproofError as error:
        if type(error) is PlayproofError and len(plays) < len(whole.levels):
            return None
        raise
    graph, certificate = proof.graph(), proof.certificate().dumps()
    claim = _checked(certificate, read(upload))
    documents = {
        "certificate": certificate,
        "text": proof.text() + "\n",
        "graph": json.dumps(graph.to_json()),
        "dot": graph.to_dot(),
    }
    for format in ("lrat", "tstp"):
        with suppress(PlayproofError):  # not every proof has every form
            documents[format] = proof.export(format)
    return Outcome("proved", claim, documents, proof.length, shares=shares)


def finish(unsolved: Mapping[int, Level], seconds: float) -> dict[int, tuple[Sequence[str], int]]:
    """The machine's moves and their length, for each level that it can win."""
    share, won = seconds / max(1, sum(not each.confirmed for each in unsolved.values())), {}
    for key, level in unsolved.items():
        if level.confirmed:
            game = catabot.build_game(level.game, level.setup)
            proof: catabot.Proof | None = game.proof(catabot.replay(game, level.solution))
        else:
            proof = solve_level(level, seconds=share, shortest=False, seed=0).proof
        if proof is not None:
            won[key] = (tuple(proof.moves()), proof.length)
    return dict(won)


def hint(
    kind: str, setup: Json, played: Sequence[str], known: Sequence[str], seconds: float
) -> catabot.Hint:
    return catabot.hint(catabot.build_game(kind, setup), played, known=known, seconds=seconds)


def record_rule(kind: str, setup: Json, played: Sequence[str], count: int) -> tuple[Json, Json]:
    """The derived rule of the last `count` moves, and an example of it that a page can draw."""
    if count > len(played):
        raise PlayproofError(f"this play has {counted(len(played), 'move')}")
    game, moves = catabot.build_game(kind, setup), played[-count:]
    before = catabot.replay(game, played[:-count])
    rule = catabot.DerivedRule.record("rule", game, before, moves)
    named = dict.fromkeys(piece for move in moves for piece in game.pattern(move)[1])
    example = {
        "pieces": [piece for piece in named if piece < game.pieces(before)],
        "before": game.view(before) | {"moves": []},
        "after": game.view(reduce(game.apply, moves, before)) | {"moves": []},
    }
    if len(json.dumps(example)) > _MAX_EXAMPLE_BYTES:
        raise LimitReached("this room is too crowded to save moves from")
    return rule.to_json(), example


def expand_rule(
    kind: str, setup: Json, played: Sequence[str], rule: Json, pieces: Sequence[int]
) -> list[str]:
    """The moves that apply a derived rule, up to the first that wins."""
    game = catabot.build_game(kind, setup)
    state = catabot.replay(game, played)
    moves = catabot.DerivedRule.from_json(rule).expand(game, state, pieces)
    for count, move in enumerate(moves, 1):
        if game.outcome(state := game.apply(state, move)) is not None:
            return moves[:count]
    return moves


def show_proof(kind: str, setup: Json, moves: Sequence[str]) -> dict[str, Json]:
    game = catabot.build_game(kind, setup)
    proof = game.proof(catabot.replay(game, moves))
    return {
        "text": proof.text(),
        "graph": proof.graph().to_json(),
        "length": proof.length,
        "certificate": proof.certificate().dumps(),
    }
