"""Equations that only reorder the operands of commutative symbols, and regroup associative ones.

Saturation would derive no end of them, and three laws do the work of all (Martin and Nipkow):

    x + y = y + x      (x + y) + z = x + (y + z)      x + (y + z) = y + (x + z)
"""

from playproof.catabot.first_order.search.nodes import VARIABLE, Head, Node, make


class Permutations:
    def __init__(self) -> None:
        self.commutative: set[Head] = set()
        self._associative: set[Head] = set()

    def notice(self, equation: Node) -> None:
        """Learn from a positive unit equation."""
        for left, right in (equation.args, equation.args[::-1]):
            if _commutes(left, right):
                self.commutative.add(left.head)
            if _associates(left, right):
                self._associative.add(left.head)

    def explain(self, literal: Node) -> bool:
        """Whether this is such an equation, and not one of the laws."""
        if not (literal.head.is_equation and literal.head.positive):
            return False
        left, right = literal.args
        if left.size != right.size or left.counts != right.counts:
            return False
        laws = _commutes, _associates, _exchanges
        is_law = any(law(left, right) or law(right, left) for law in laws)
        return not is_law and self._sorted(left) is self._sorted(right)

    def _sorted(self, term: Node) -> Node:
        if term.head not in self.commutative:
            return make(term.head, tuple(map(self._sorted, term.args))) if term.args else term
        operands, stack = [], list(term.args)
        while stack:
            part = stack.pop()
            if part.head is term.head and part.head in self._associative:
                stack += part.args
            else:
                operands.append(self._sorted(part))
        result, *rest = sorted(operands, key=id)
        for operand in rest:
            result = make(term.head, (operand, result))
        return result


def _commutes(left: Node, right: Node) -> bool:
    match left.args:
        case x, y if _are_different_variables(x, y):
            return right is make(left.head, (y, x))
    return False


def _associates(left: Node, right: Node) -> bool:
    match left.args:
        case Node(head=left.head, args=(x, y)), z if _are_different_variables(x, y, z):
            return right is make(left.head, (x, make(left.head, (y, z))))
    return False


def _exchanges(left: Node, right: Node) -> bool:
    match left.args:
        case x, Node(head=left.head, args=(y, z)) if _are_different_variables(x, y, z):
            return right is make(left.head, (y, make(left.head, (x, z))))
    return False


def _are_different_variables(*terms: Node) -> bool:
    return len({term for term in terms if term.head is VARIABLE}) == len(terms)
