"""Graded hints, in the game's own words."""

from playproof.catabot.first_order.moves import Move


def graded(move: Move) -> tuple[str, ...]:
    one, other = move.parents[0], move.parents[-1]
    first, second, *rest = move.details
    match move.verb:
        case "drop":
            what = f"Catabot {one} needs a brick in one of its tanks."
            how = f"Drop brick {second} into tank {first} of catabot {one}."
        case "pipe":
            what = f"Two tanks of catabot {one} should hold the same."
            how = f"Pipe tanks {first} and {second} of catabot {one} together."
        case "factor":
            what = f"Two blocks of catabot {one} can become one."
            how = f"Squeeze blocks {first} and {second} of catabot {one} together."
        case "mate":
            what = f"Mate catabot {one} with {'itself' if one == other else f'catabot {other}'}."
            how = f"Fit block {first} of catabot {one} to block {second} of catabot {other}."
        case _:
            what = f"The balance of catabot {one} can change a stack of catabot {other}."
            how = (
                f"In block {rest[0]} of catabot {other}, swap the stack that matches "
                f"the {('left', 'right')[second]} pan of catabot {one}'s block {first}."
            )
    return f"Look at catabot {one}.", what, how
