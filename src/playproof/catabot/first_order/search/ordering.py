"""The Knuth-Bendix ordering with every symbol of weight 1, and its extension to literals."""

from playproof.catabot.first_order.search.nodes import FIELD, MAX_SIZE, VARIABLE, Node

# The top bit of every variable's field. A subtraction sets it where a count goes below zero.
_BORROWS = int(("1" + "0" * (FIELD - 1)) * 2 * MAX_SIZE, 2)


def greater(one: Node, other: Node) -> bool:
    """Whether every instance of one term is greater than that instance of the other."""
    while one is not other and one.size >= other.size and one.head is not VARIABLE:
        surplus = one.counts - other.counts
        if surplus < 0 or surplus & _BORROWS:
            return False
        if one.size > other.size:
            return True
        if one.head.rank != other.head.rank:
            return one.head.rank > other.head.rank
        for left, right in zip(one.args, other.args, strict=True):
            if left is not right:
                one, other = left, right
                break
        else:
            return not one.head.positive  # one atom with both signs
    return False


def literal_greater(one: Node, other: Node) -> bool:
    """Equations are below all other literals, and compare as multisets of their sides."""
    if not (one.head.is_equation and other.head.is_equation):
        return other.head.is_equation or (not one.head.is_equation and greater(one, other))
    mine, theirs = _sides(one), []
    for side in _sides(other):
        if side in mine:
            mine.remove(side)
        else:
            theirs.append(side)
    return bool(mine) and all(any(greater(big, small) for big in mine) for small in theirs)


def _sides(equation: Node) -> list[Node]:
    return list(equation.args) * (1 if equation.head.positive else 2)
