"""An uploaded problem: reading it, splitting it, finishing its levels and joining their plays."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playproof import catabot
from playproof.base.errors import Diagnostic, InputError, LimitReached, PlayproofError
from playproof.base.source import Source
from playproof.catabot.machine import solve_level
from playproof.catabot.protocols import AnyProblem, Proof
from playproof.catabot.records import Level, Solution, Split
from playproof.catabot.replaying import proof_of
from playproof.catabot.splitting import join_with_shares
from playproof.logic.display import how_read
from playproof.logic.reading import problem_in
from playproof.logic.tptp import Library
from playproof.server.catabot.work import answers
from playproof.server.catabot.work.levels import crowd_row
from playproof.server.catabot.work.pools import Standing, draw_levels, still_open
from playproof.server.catabot.work.sheets import read_sheet
from playproof.server.workers.remarks import remarks
from playproof.store.outcome import OPEN, READING, SPLIT, WHOLE, Outcome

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
    prover: str = "auto"
    exercise: str | None = None  #: its label, if the text is a sheet


class _Attached(Library):
    """Finds an include by its last name alone, among the files that came with the upload."""

    def find(self, file: str, beside: Path | None) -> Path | None:
        return super().find(_last_name(file), None)


def _last_name(path: str) -> str:
    return re.sub(r"[^\w.+^=-]", "_", re.split(r"[/\\]", path)[-1], flags=re.A)[:100] + ".ax"


def read(upload: Upload) -> AnyProblem:
    """The problem in an upload's text."""
    if upload.exercise is not None:
        found = {each.label: each.problem for each in read_sheet(upload.text)}.get(upload.exercise)
        if found is None:
            raise PlayproofError(f"exercise {upload.exercise} of the sheet can no longer be read")
        return found
    name = re.sub(r"[/\\]|^\.+$", "_", upload.name)
    if upload.format != "tptp":
        return catabot.parse_problem(upload.text, format=upload.format, name=name)
    return _read_tptp(Source(upload.text, name), upload.includes)


def as_played(problem: AnyProblem, game: str) -> AnyProblem:
    """The problem as `resolution`, `deduction` or `intuitionistic` deduction takes it."""
    if game == "resolution":
        return problem
    return catabot.as_sequent(problem, classical=game == "deduction")


def reading_of(problem: AnyProblem) -> str:
    """The document that says how a text was read, with the reader's warnings."""
    warnings = remarks(getattr(problem, "warnings", ()))
    return json.dumps({"warnings": warnings, "read_as": how_read(problem)[:_LONGEST_READING]})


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
    problem = read(upload)
    try:
        outcome = _split(as_played(problem, upload.game), upload)
    except PlayproofError as error:
        outcome = Outcome.of_error(error)
    return outcome._replace(documents={**outcome.documents, READING: reading_of(problem)})


def _split(problem: AnyProblem, upload: Upload) -> Outcome:
    whole = catabot.split(
        problem, method=upload.method, seconds=upload.seconds, prover=upload.prover
    )
    if isinstance(whole, Solution):
        return answers.unproved(whole, problem)
    if whole.method == OPEN:
        work = catabot.load_open_problem(whole.recipe)
        draw_levels(work)  # the search may have left no time for that
        if work.status == "open":
            return still_open(work, Standing())
        return answers.settled(work.solution, problem)
    if len(whole.levels) > MAX_LEVELS:
        raise LimitReached(f"it makes {len(whole.levels)} levels, and the limit is {MAX_LEVELS}")
    rows = [crowd_row(level, number) for number, level in enumerate(whole.levels, 1)]
    documents = {SPLIT: json.dumps(whole.to_json())}
    return Outcome("open", "", documents, kind=whole.game, method=whole.method, levels=rows)


def assemble(upload: Upload, split_text: str, plays: Mapping[str, Sequence[str]]) -> Outcome | None:
    """The checked proof, or None if it still needs one of the unconfirmed levels."""
    whole = Split.from_json(json.loads(split_text))
    try:
        proof, shares = _join(whole, plays)
    except PlayproofError as error:
        if type(error) is PlayproofError and len(plays) < len(whole.levels):
            return None
        raise
    return answers.proved(proof, as_played(read(upload), upload.game))._replace(shares=shares)


def _join(whole: Split, plays: Mapping[str, Sequence[str]]) -> tuple[Proof, Mapping[str, int]]:
    if whole.method != WHOLE:
        return join_with_shares(whole, plays)
    (level,) = whole.levels
    proof = proof_of(catabot.build_game(level.game, level.setup), plays[level.name], "the play")
    return proof, {level.name: proof.length}


def finish(unsolved: Mapping[int, Level], seconds: float) -> dict[int, tuple[Sequence[str], int]]:
    """The machine's moves and their length, for each level that it can win."""
    searches = sum(not level.confirmed for level in unsolved.values())
    share = seconds / max(1, searches)
    won: dict[int, tuple[Sequence[str], int]] = {}
    for key, level in unsolved.items():
        if level.confirmed:
            game = catabot.build_game(level.game, level.setup)
            proof: Proof | None = game.proof(catabot.replay(game, level.solution))
        else:
            proof = solve_level(level, seconds=share, shortest=False, seed=0).proof
        if proof is not None:
            won[key] = (tuple(proof.moves()), proof.length)
    return won
