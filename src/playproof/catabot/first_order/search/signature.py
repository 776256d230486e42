"""The symbols of one search, and the translation between its terms and the game's."""

from collections import Counter
from collections.abc import Sequence

from playproof.catabot.first_order.search.nodes import FIELD, VARIABLE, Head, Node, make, variable
from playproof.logic.clauses import Clause, Literal, arguments
from playproof.logic.formulas import EQUALS
from playproof.logic.terms import App, Symbol, Term, Var, functions, subterms

_USUAL_COST = 4
_SYMBOL_BITS = 60  # symbols share bits beyond this many, which only weakens a filter


class Signature:
    """Rare symbols rank above frequent ones, so inferences work on them first.

    Symbols of the `goals` cost `goal_cost`, which draws the search towards them.
    """

    def __init__(
        self, clauses: Sequence[Clause], goals: Sequence[Clause], *, goal_cost: int, by_arity: bool
    ) -> None:
        literals = [literal for clause in clauses for literal in clause]
        wanted = [literal for clause in goals for literal in clause]
        cheap = {*functions(arguments(wanted)), *(literal.symbol for literal in wanted)}
        terms = (term for term in subterms(arguments(literals)) if isinstance(term, App))
        uses = Counter(Symbol(term.symbol, len(term.args)) for term in terms)
        predicates = Counter(literal.symbol for literal in literals)

        def head(symbol: Symbol, rank: int) -> Head:
            cost = goal_cost if symbol in cheap else _USUAL_COST
            return Head(symbol.name, rank, cost, 1 << rank % _SYMBOL_BITS)

        def precedence(symbol: Symbol) -> tuple[int, bool, int]:
            # Unary symbols on top orient inverse(x * y) = inverse(y) * inverse(x) most usefully.
            arity = symbol.arity if by_arity else min(symbol.arity, 1)
            return arity, symbol.arity == 1, -uses[symbol]

        ranked = sorted(uses, key=precedence)
        self._functions = {symbol: head(symbol, rank) for rank, symbol in enumerate(ranked)}
        self._predicates: dict[Symbol, Head] = {}
        for rank, (symbol, _) in enumerate(predicates.most_common(), len(ranked)):
            true, false = head(symbol, rank), head(symbol, rank)
            true.opposite, false.opposite, false.positive = false, true, False
            true.is_equation = false.is_equation = symbol == Symbol(EQUALS, 2)
            self._predicates[symbol] = true

    def encode(self, clause: Clause) -> tuple[Node, ...]:
        """A clause in the even bank of variables."""
        numbers: dict[str, int] = {}

        def node(term: Term) -> Node:
            if isinstance(term, Var):
                return variable(2 * numbers.setdefault(term.name, len(numbers)))
            head = self._functions[Symbol(term.symbol, len(term.args))]
            return make(head, tuple([node(arg) for arg in term.args]))

        def literal_node(literal: Literal) -> Node:
            head = self._predicates[literal.symbol]
            return make(head if literal.positive else head.opposite, (*map(node, literal.args),))

        return tuple(map(literal_node, clause))


def decode_term(node: Node) -> Term:
    if node.head is VARIABLE:
        return Var(f"V{node.counts.bit_length() // FIELD}")
    return App(node.head.name, tuple([decode_term(arg) for arg in node.args]))


def decode_literal(node: Node) -> Literal:
    return Literal(node.head.positive, node.head.name, tuple(map(decode_term, node.args)))


def decode_clause(literals: Sequence[Node]) -> Clause:
    return tuple(map(decode_literal, literals))
