"""A state as a page draws it: blocks, bricks and tanks by number, and no name or logic symbol."""

from collections.abc import Iterable
from itertools import islice

from playproof.base.errors import IllegalMove
from playproof.base.stored import Field, Json
from playproof.catabot.first_order.board import Board, State
from playproof.catabot.first_order.manual import touches
from playproof.catabot.first_order.moves import UNIFYING
from playproof.catabot.kernel.first_order.inferences import variables_of
from playproof.logic.clauses import Clause, Literal
from playproof.logic.formulas import EQUALS
from playproof.logic.terms import MAX_DEPTH, App, Symbol, Term, Var

_MAX_FRAMES = 24


def describe(board: Board, state: State) -> dict[str, Json]:
    catabots = [
        {
            "blocks": _blocks(board, clause),
            "tanks": len(variables_of(clause)),
            "move": str(move) if move else None,
            "parents": list(move.parents) if move else [],
            "reserve": board.is_reserve(number),
        }
        for number, (clause, move) in enumerate(state.catabots)
    ]
    return {
        "catabots": catabots,
        "looks": [{"sockets": s.arity, "balance": s == Symbol(EQUALS, 2)} for s in board.looks],
        "tray": [{"studs": symbol.arity} for symbol in board.tray],
        "frames": _frames(board, state),
    }


def _blocks(board: Board, clause: Clause) -> list[Json]:
    networks = {name: number for number, name in enumerate(variables_of(clause))}

    def stack(term: Term) -> Json:
        if isinstance(term, Var):
            return {"tank": networks[term.name]}
        brick = board.bricks[Symbol(term.symbol, len(term.args))]
        return {"brick": brick, "on": [stack(arg) for arg in term.args]}

    return [
        {"look": board.looks[each.symbol], "plug": each.positive, "fuel": [*map(stack, each.args)]}
        for each in clause
    ]


def _frames(board: Board, state: State) -> list[Json]:
    """The last move's unifier as drops and pipes, each with the parent as it then looks."""
    move = state.catabots[-1].move if state.catabots else None
    if move is None or move.verb not in UNIFYING:
        return []
    try:
        steps = list(islice(touches(move, state.parents(move), board.tray), _MAX_FRAMES))
    except IllegalMove:  # a parent would outgrow the limits, though the child did not
        return []
    return [
        {
            "side": touch.side,
            "verb": touch.verb,
            "tank": touch.details[0],
            "brick" if touch.verb == "drop" else "other": touch.details[1],
            "blocks": _blocks(board, touch.result),
        }
        for touch in steps
    ]


def literals_of(board: Board, blocks: Iterable[Field]) -> list[Literal]:
    """The literals that a view would draw as these blocks."""
    looks = list(board.looks)

    def chosen(symbols: list[Symbol], number: Field) -> Symbol:
        if not 0 <= number.integer() < len(symbols):
            raise number.error("is not in this level")
        return symbols[number.integer()]

    def stack(field: Field, depth: int) -> Term:
        if (tank := field.get("tank")) is not None:
            return Var(f"X{tank.integer()}")
        if depth > MAX_DEPTH:
            raise field.error(f"is stacked more than {MAX_DEPTH} high")
        name, studs = chosen(board.tray, field["brick"])
        return App(name, tuple([stack(item, depth + 1) for item in field["on"].items(studs)]))

    literals = []
    for block in blocks:
        name, sockets = chosen(looks, block["look"])
        fuel = tuple(stack(item, 1) for item in block["fuel"].items(sockets))
        literals.append(Literal(block["plug"].flag(), name, fuel))
    return literals
