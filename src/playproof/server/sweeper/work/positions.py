"""The analyser's work on a position's text. All of it runs in a worker."""

from collections.abc import Sequence

from playproof import bridges, catabot, sweeper
from playproof.base.errors import InputError, InvalidCertificate, PlayproofError
from playproof.base.stored import Json
from playproof.server.sweeper.work.boards import needs_first_click
from playproof.server.workers.remarks import remarks
from playproof.sweeper.board import Board, Position, Puzzle
from playproof.sweeper.deductions import visible
from playproof.sweeper.formats.text import format_text
from playproof.sweeper.grid import Cell
from playproof.sweeper.report import cell_report, position_report
from playproof.verify import verify

SECONDS = 5.0
MAX_SIDE = 100
MAX_CLAUSES = 200  # more catabots than this do not fit a room


def _read(text: str | bytes, name: str = "position") -> Puzzle:
    puzzle = sweeper.parse(text, name=name)
    if max(puzzle.grid.width, puzzle.grid.height) > MAX_SIDE:
        raise PlayproofError(
            f"this position is {puzzle.grid}, and the page takes {MAX_SIDE} tiles a side; "
            "`playproof sweeper solve` takes more"
        )
    return puzzle


def _position(text: str) -> Position:
    return visible(_read(text))


def file_text(content: bytes, name: str) -> dict[str, Json]:
    puzzle = _read(content, name)
    return {"text": format_text(puzzle), "warnings": remarks(puzzle.warnings)}


def analysis(text: str) -> dict[str, Json]:
    try:
        puzzle = _read(text)
    except InputError as error:
        return {"fault": str(error), "reason": error.diagnostics[0].message}
    except PlayproofError as error:
        return {"fault": str(error), "reason": str(error)}
    position = visible(puzzle)
    return position_report(position, seconds=SECONDS) | {
        "view": sweeper.view_of(position),
        "letters": [[*position.grid.cell(tile), name] for tile, name in position.letters.items()],
        "playable": isinstance(puzzle, Board),
        "needs_first_click": isinstance(puzzle, Board) and needs_first_click(puzzle),
        "warnings": remarks(puzzle.warnings),
    }


def first_click(text: str, cell: Cell) -> dict[str, Json]:
    board = _read(text)
    if not (isinstance(board, Board) and needs_first_click(board)):
        raise PlayproofError("only a bare layout of mines takes a first click")
    return {"text": format_text(board.starting_at(cell)), "warnings": []}


def reasons(text: str, cell: Cell) -> dict[str, Json]:
    return cell_report(_position(text), cell, seconds=SECONDS)


def certificate(text: str, cell: Cell | None) -> str:
    position = _position(text)
    two = cell and sweeper.ambiguity(position, cell, seconds=SECONDS)
    return (two or sweeper.solve(position, seconds=SECONDS)).certificate().dumps()


def catabot_level(text: str, cell: Cell, last_step: bool) -> dict[str, Json]:
    """The level's setup also holds where it came from, which the game itself does not read."""
    level = bridges.from_sweeper(_position(text), cell, last_step=last_step, seconds=SECONDS)
    if level is None:
        raise PlayproofError("({},{}) is not forced, so there is nothing to prove".format(*cell))
    if (count := len(level.cnf.clauses)) > MAX_CLAUSES:
        raise PlayproofError(
            f"this deduction needs {count:,} catabots, and a room holds {MAX_CLAUSES}; "
            "`playproof catabot from-sweeper` writes it as a problem to split among players"
        )
    game = catabot.game_of(level.cnf)
    setup = game.setup() | {"sweeper": level.to_json()}
    return {"name": level.claim, "kind": game.kind, "setup": setup}


def proof(origin: Json, moves: Sequence[str] | None) -> dict[str, Json]:
    """What a catabot level stands for and, given its winning moves, the checked certificate."""
    level, shown = bridges.SweeperLevel.from_json(origin), None
    if moves is not None:
        made = level.certificate(moves)
        verdict = verify(made)
        if not verdict.valid:
            raise InvalidCertificate(verdict.reason)
        game = catabot.game_of(level.cnf)
        played = game.proof(catabot.replay(game, moves))
        shown = {
            "verdict": verdict.claim,
            "certificate": made.dumps(),
            "matings": played.length,
            "graph": played.graph().to_json(),
        }
    return {
        "view": sweeper.view_of(_position(origin["position"])),
        "position": origin["position"],
        "cell": origin["cell"],
        "colour": level.colour,
        "claim": level.claim,
        "clauses": len(level.cnf.clauses),
        "proof": shown,
    }
