"""An uploaded problem: reading it, splitting it, finishing its levels and joining their plays."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playproof import catabot
from playproof.base.errors import Diagnostic, InputError, LimitReached, PlayproofError
from playproof.base.source import Source
from playproof.base.stored import Json
from playproof.catabot.machine import solve_level
from playproof.catabot.protocols import AnyProblem
from playproof.catabot.records import Level, Solution, Split
from playproof.catabot.splitting import join_with_shares
from playproof.logic.display import how_read
from playproof.logic.reading import problem_in
from playproof.logic.tptp import Library
from playproof.proof.certificate import Certificate
from playproof.server.catabot.work.levels import level_row
from playproof.server.workers.remarks import remarks
from playproof.store.outcome import LATER, READING, READY, SPLIT, Outcome
from playproof.verify import verify

MAX_LEVELS = 50_000
_LONGEST_READING = 10_000  # characters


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


def _read(upload: Upload) -> AnyProblem:
    name = re.sub(r"[/\\]|^\.+$", "_", upload.name)
    if upload.format != "tptp":
        return catabot.parse_problem(upload.text, format=upload.format, name=name)
    return _read_tptp(Source(upload.text, name), upload.includes)


def _as_played(problem: AnyProblem, upload: Upload) -> AnyProblem:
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
            problem = problem_in(source, syntax="tptp", library=library)
        except InputError as error:
            raise InputError(_renamed(error.diagnostics, names)) from None
    return problem._replace(warnings=_renamed(problem.warnings, names))


def _renamed(diagnostics: Sequence[Diagnostic], names: Mapping[str, str]) -> tuple[Diagnostic, ...]:
    """With the names that the includes were uploaded under, in place of temporary paths."""
    return tuple(each._replace(file=names.get(each.file, each.file)) for each in diagnostics)


def split(upload: Upload) -> Outcome:
    """Whatever comes of the search, the outcome says how the text was read, with any warnings."""
    problem = _read(upload)
    warnings = remarks(getattr(problem, "warnings", ()))
    reading = json.dumps({"warnings": warnings, "read_as": how_read(problem)[:_LONGEST_READING]})
    try:
        outcome = _split(_as_played(problem, upload), upload)
    except PlayproofError as error:
        outcome = Outcome.of_error(error)
    return outcome._replace(documents={**outcome.documents, READING: reading})


def _split(problem: AnyProblem, upload: Upload) -> Outcome:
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
    claim = _checked(certificate, _as_played(_read(upload), upload))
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
    searches = sum(not level.confirmed for level in unsolved.values())
    share = seconds / max(1, searches)
    won: dict[int, tuple[Sequence[str], int]] = {}
    for key, level in unsolved.items():
        if level.confirmed:
            game = catabot.build_game(level.game, level.setup)
            proof: catabot.Proof | None = game.proof(catabot.replay(game, level.solution))
        else:
            proof = solve_level(level, seconds=share, shortest=False, seed=0).proof
        if proof is not None:
            won[key] = (tuple(proof.moves()), proof.length)
    return won
