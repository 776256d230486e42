"""A TSTP refutation as a winning play.

A step that is one move of the game becomes that move. Any other, such as E's nested inferences, is
proved from its parents by the machine player. Nothing in the file is believed.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product

from playproof.base.budget import Budget
from playproof.base.errors import IllegalMove
from playproof.base.source import Source
from playproof.catabot.first_order.following import Start, follow, freezing
from playproof.catabot.first_order.lifting import Lifter, turned
from playproof.catabot.first_order.search.portfolio import search
from playproof.catabot.kernel.first_order.clause_form import ClauseForm
from playproof.catabot.kernel.first_order.clausification import symbol_names
from playproof.catabot.kernel.first_order.game import FirstOrderGame
from playproof.catabot.kernel.first_order.moves import Move
from playproof.catabot.kernel.first_order.rules import derive, tanks
from playproof.logic.clauses import Clause, Literal, as_clause, normalized
from playproof.logic.formulas import EQUALS
from playproof.logic.terms import App, Term, Var, subterms
from playproof.logic.tptp_syntax import Annotated, TptpParser, entry_name

_WORK_ON_A_STEP = 30_000
_POLISH = 200
_MOST_TRIES = 10_000
_LONGEST_ALIGNED = 6  # literals, since every order of them is tried

_Names = dict[str, str]  # from the proof's symbols to the game's


def play_of_tstp(game: FirstOrderGame, source: Source) -> list[str]:
    """Raises InputError at the first step that the empty clause needs and that does not follow."""
    parser = TptpParser(source)
    entries = {each.name: each for each in parser.entries() if isinstance(each, Annotated)}
    clauses = {
        name: c for name, each in entries.items() if (c := as_clause(each.formula)) is not None
    }
    last = next((name for name, clause in clauses.items() if not clause), None)
    if last is None:
        raise source.error(0, "this is not a refutation: it does not reach `$false`")
    parents = _parents(entries)
    needed = {last}
    for name in reversed(entries):
        if name in needed and name in clauses and _from_clauses(parents[name], clauses):
            needed.update(parents[name])
    steps = [name for name in clauses if name in needed]
    leaves = [clauses[name] for name in steps if not _from_clauses(parents[name], clauses)]
    reader, names = _Reader(game), _skolem_names(leaves, game)
    made: dict[str, int] = {}
    for name in steps:
        premises = [made[p] for p in parents[name]] if _from_clauses(parents[name], clauses) else []
        number = reader.derive(normalized(_renamed(clauses[name], names)), premises)
        if number is None:
            origin = "its parents" if premises else "the problem's catabots"
            message = f"the step {name} cannot be derived from {origin}"
            raise parser.error(message, at=entries[name].at)
        made[name] = number
    return game.proof(reader.lifter.state).moves()


def _parents(entries: dict[str, Annotated]) -> dict[str, list[str]]:
    """The earlier entries that each annotation cites."""
    found: dict[str, list[str]] = {}
    for name, entry in entries.items():
        words = [] if entry.annotation[:1] in (["file"], ["introduced"]) else entry.annotation
        # A rule's name follows `(`, and may happen to be an entry's name too.
        cited = (word for before, word in zip(["[", *words], words, strict=False) if before != "(")
        found[name] = [each for each in dict.fromkeys(map(entry_name, cited)) if each in found]
    return found


def _from_clauses(parents: list[str], clauses: dict[str, Clause]) -> bool:
    return bool(parents) and all(parent in clauses for parent in parents)


class _Reader:
    def __init__(self, game: FirstOrderGame) -> None:
        self.lifter = Lifter(game, game.start())
        self._game = game
        self._assisted = FirstOrderGame(game.board.form)

    def derive(self, clause: Clause, parents: list[int]) -> int | None:
        """A catabot that says at least as much as the clause."""
        if not self.lifter.known(clause):
            for move in self._moves(parents):
                child = derive(move, self.lifter.state.parents(move), self._game.board.tray)
                if normalized(child) == clause:
                    return self._played(move)
        if known := self.lifter.known(clause):
            return known.number
        givens = range(len(self._game.board.givens))
        return self._proved(clause, parents or list(givens))

    def _moves(self, parents: list[int]) -> Iterator[Move]:
        state, board = self.lifter.state, self._game.board
        if not 1 <= len(parents) <= 2:
            return
        pair = parents[0], parents[-1]
        for verb, who in product(("mate", "swap"), (pair, pair[::-1])):
            yield from self._game.ways(state, Move(verb, who), assisted=True, at_tanks=True)
        if len(parents) == 1:
            yield from self._game.ways(state, Move("factor", pair[:1]), assisted=True)
            networks = range(len(tanks(state.catabots[pair[0]].clause)))
            drops = product(networks, range(len(board.tray)))
            yield from (Move("drop", pair[:1], details) for details in drops)
            yield from (Move("pipe", pair[:1], details) for details in combinations(networks, 2))

    def _played(self, move: Move) -> int:
        """Make an assisted move, by hand if the game is manual."""
        state, board = self.lifter.state, self._game.board
        after = self._assisted.make(state, move)
        starts = {parent: self.lifter.copy(parent) for parent in move.parents}
        return follow(self.lifter, board, after, len(state.catabots), starts).number

    def _proved(self, clause: Clause, parents: list[int]) -> int | None:
        premises = [self.lifter.copy(number) for number in parents]
        denials = [(literal.negated().under(freezing(clause, 0)),) for literal in clause]
        goals = range(len(premises), len(premises) + len(denials))
        form = ClauseForm.of_clauses([*(each.blocks for each in premises), *denials], goals=goals)
        step = FirstOrderGame(form)
        won = search(step, step.start(), Budget(None), budget=_WORK_ON_A_STEP, polish=_POLISH).won
        if won is None or won.winner is None:
            return None
        starts: dict[int, Start] = {**dict(enumerate(premises)), **dict.fromkeys(goals)}
        try:
            return follow(self.lifter, step.board, won, won.winner, starts).number
        except IllegalMove:
            return None


def _skolem_names(leaves: Sequence[Clause], game: FirstOrderGame) -> _Names:
    """Another prover names its Skolem symbols otherwise. Pair them off by the clauses they are in.

    The problem's own symbols stand for themselves.
    """
    problem = game.board.form.problem
    own = {name for each in problem.statements for name in symbol_names(each.formula)}
    names = {name: name for name in (*own, EQUALS)}
    foreign = [clause for clause in leaves if clause not in game.board.clauses]
    options = [list(_alignments(clause, game.board.givens, names)) for clause in foreign]
    stack = [(0, names)]
    choices = sorted(filter(None, options), key=len)
    for _ in range(_MOST_TRIES):
        if not stack:
            break
        done, partial = stack.pop()
        if done == len(choices):
            return partial
        for option in reversed(choices[done]):
            if all(partial.get(theirs, ours) == ours for theirs, ours in option.items()):
                stack.append((done + 1, {**partial, **option}))
    return names


def _alignments(clause: Clause, givens: Sequence[Clause], fixed: _Names) -> Iterator[_Names]:
    """Each way of renaming new symbols that makes the clause a variant of a given."""
    if len(clause) > _LONGEST_ALIGNED:
        return
    for given in (each for each in givens if len(each) == len(clause)):
        for order in permutations(clause):
            if any(a.positive != b.positive for a, b in zip(order, given, strict=True)):
                continue
            for reading in product(*(dict.fromkeys((each, turned(each))) for each in order)):
                theirs, ours = _spelling(reading), _spelling(given)
                if len(theirs) == len(ours):
                    names = {**dict(zip(theirs, ours, strict=True)), **fixed}
                    if normalized(_renamed(reading, names)) == given:
                        yield {name: names[name] for name in theirs}


def _spelling(clause: Clause) -> list[str]:
    atoms = [App(literal.predicate, literal.args) for literal in clause]
    return [term.symbol for term in subterms(atoms) if isinstance(term, App)]


def _renamed(clause: Clause, names: _Names) -> Clause:
    def rename(term: Term) -> Term:
        if isinstance(term, Var):
            return term
        return App(names.get(term.symbol, term.symbol), tuple(map(rename, term.args)))

    return tuple(
        Literal(sign, names.get(predicate, predicate), tuple(map(rename, args)))
        for sign, predicate, args in clause
    )
