"""Equations that only regroup and reorder the operands of associative, commutative symbols.

Saturation would derive no end of them, and the three smallest do the work of all.
"""

from playproof.catabot.first_order.search.nodes import VARIABLE, Head, Node, make

_LARGEST_NEEDED = 5  # symbols on each side of x + (y + z) = y + (x + z)


class Permutations:
    def __init__(self) -> None:
        self._commutative: set[Head] = set()
        self._associative: set[Head] = set()
        self.symbols: set[Head] = set()

    def notice(self, equation: Node) -> None:
        """Learn from a positive unit equation."""
        for left, right in (equation.args, equation.args[::-1]):
            if len(left.args) != 2:
                continue
            head, (first, last) = left.head, left.args
            if _are_different_variables(first, last) and right is make(head, (last, first)):
                self._commutative.add(head)
            if first.head is head and _are_different_variables(*first.args, last):
                x, y = first.args
                if right is make(head, (x, make(head, (y, last)))):
                    self._associative.add(head)
        self.symbols = self._commutative & self._associative

    def explain(self, literal: Node) -> bool:
        """Whether this is such an equation, and not one of those that are needed."""
        if not (literal.head.is_equation and literal.head.positive):
            return False
        left, right = literal.args
        alike = left.size == right.size > _LARGEST_NEEDED and left.counts == right.counts
        return alike and self._sorted(left) is self._sorted(right)

    def _sorted(self, term: Node) -> Node:
        if term.head not in self.symbols:
            return make(term.head, tuple(map(self._sorted, term.args))) if term.args else term
        operands, stack = [], [term]
        while stack:
            part = stack.pop()
            if part.head is term.head:
                stack += part.args
            else:
                operands.append(self._sorted(part))
        result, *rest = sorted(operands, key=id)
        for operand in rest:
            result = make(term.head, (operand, result))
        return result


def _are_different_variables(*terms: Node) -> bool:
    return len({term for term in terms if term.head is VARIABLE}) == len(terms)
