"""What an outside proof starts from, as catabots of our game.

A *leaf* is a clause of the proof that does not come from other clauses: it is an input, or the
result of the other prover's clausification. Each needs a catabot that says at least as much.
"""

from collections.abc import Callable, Container, Iterator
from functools import cache, cached_property
from itertools import islice

from playproof.base.clock import check_time
from playproof.catabot.first_order.aligning import (
    Meaning,
    align,
    groups,
    invented,
    translated,
    translated_term,
)
from playproof.catabot.first_order.board import Board
from playproof.catabot.first_order.skolems import (
    STYLES,
    Definition,
    Extension,
    Known,
    as_definition,
    clauses_of,
    with_names,
)
from playproof.catabot.kernel.first_order.clause_form import Given
from playproof.catabot.kernel.first_order.clausification import symbol_names
from playproof.logic.clauses import Clause, normalized
from playproof.logic.formulas import (
    EQUALS,
    Atom,
    Formula,
    Not,
    canonical,
    functions_of,
    map_children,
    predicates_of,
)
from playproof.logic.terms import App, Symbol
from playproof.logic.tptp_output import as_read_back
from playproof.logic.tstp import Refutation, TstpStep


class Footing:
    """With `extend`, the clause form may grow by the other prover's clauses and definitions."""

    def __init__(self, board: Board, proof: Refutation, *, extend: bool) -> None:
        self.form = board.form
        self.glossary: dict[Symbol, Meaning] = {}
        #: For each leaf that has one, a clause of the form that subsumes its translation.
        self.catabots: dict[str, Clause] = {}
        self._board, self._steps = board, proof.steps
        self._learn_spellings()
        self.definitions = {
            name: found
            for name, step in proof.steps.items()
            if step.introduced
            and (found := as_definition(step.formula))
            and self._atom(found[0]).predicate not in self._stated
        }
        self._defined: dict[str, Definition] = {}
        self._cases: dict[str, list[Clause]] = {}
        self.needed = self._needed_clauses()
        self._leaves = {
            step.name: translated(step.clause or (), self.glossary)
            for step in self.needed
            if not self.clause_parents(step)
        }
        self._use_own_clauses()
        by_cases = any(self.cited_definitions(s) for s in self.needed if self.clause_parents(s))
        if extend and (by_cases or len(self.catabots) < len(self._leaves)):
            self._extend()

    def clause_parents(self, step: TstpStep) -> list[str]:
        """The clauses that a step comes from, perhaps with definitions. A leaf has none."""
        parents = [name for name in step.parents if name not in self.definitions]
        return parents if all(self._steps[name].clause is not None for name in parents) else []

    def cited_definitions(self, step: TstpStep) -> list[str]:
        return [name for name in step.parents if name in self.definitions]

    def clauses_defining(self, step: TstpStep) -> list[Clause]:
        """The catabots that say what the definitions that a step cites say."""
        return [c for name in self.cited_definitions(step) for c in self._cases.get(name, ())]

    def foreign_input(self, step: TstpStep) -> TstpStep | None:
        """An input that a step rests on, and that the problem does not have."""
        inputs = (each for each in self._ancestry(step) if not (each.parents or each.introduced))
        return next((each for each in inputs if self._statement(each) is None), None)

    def _translated(self, formula: Formula) -> Formula:
        if isinstance(formula, Atom):
            return self._atom(formula)
        return map_children(formula, self._translated)

    def _atom(self, atom: Atom) -> Atom:
        ours = translated_term(App(atom.predicate, atom.args), self.glossary)
        assert isinstance(ours, App)
        return Atom(ours.symbol, ours.args)

    def _learn_spellings(self) -> None:
        """Some of our names change on their way through TPTP."""
        symbols = {
            symbol
            for each in self.form.problem.statements
            for symbol in (*predicates_of(each.formula), *functions_of(each.formula))
        }
        self._stated = {EQUALS, *(name for name, _ in symbols)}
        for name, arity in symbols:
            if name != EQUALS and (spelling := as_read_back(name)) not in self._stated:
                self.glossary[Symbol(spelling, arity)] = Meaning(name, tuple(range(arity)))

    def _needed_clauses(self) -> list[TstpStep]:
        needed = {next(reversed(self._steps))}
        for step in reversed(self._steps.values()):
            if step.name in needed:
                needed.update(self.clause_parents(step))
        return [step for step in self._steps.values() if step.name in needed]

    def _ancestry(self, step: TstpStep) -> list[TstpStep]:
        """The step and all that it rests on, the nearest first."""
        found = {step.name: step}
        waiting = [step]
        while waiting:
            for parent in waiting.pop(0).parents:
                if parent not in found:
                    found[parent] = self._steps[parent]
                    waiting.append(found[parent])
        return list(found.values())

    def _use_own_clauses(self) -> None:
        """Invented symbols may be our very own, or else other names for them."""
        exact = set(self._board.clauses)
        if all(normalized(clause) in exact for clause in self._leaves.values()):
            self.catabots = dict(self._leaves)
            return
        signed = [
            ({each[:2] for each in clause if each.predicate in self._stated}, clause)
            for clause in self._board.clauses
        ]

        def candidates(name: str) -> list[Clause]:
            leaf = self._leaves[name]
            signs = {(False, EQUALS), *(literal[:2] for literal in leaf)}
            found = [clause for own, clause in signed if own <= signs]
            return sorted(found, key=lambda clause: clause != normalized(leaf))

        for group in groups(self._leaves, self._stated):
            self._align(group, [candidates(name) for name in group], self._stated)

    def _align(
        self, group: list[str], ours: list[list[Clause]], fixed: Container[str]
    ) -> list[int]:
        found = align([self._leaves[name] for name in group], ours, fixed)
        if found is None:
            return []
        self.glossary.update(found[0])
        for name, candidates, number in zip(group, ours, found[1], strict=True):
            self.catabots[name] = candidates[number]
        return found[1]

    def _extend(self) -> None:
        """Take the proof's definitions as they are, and clausify again what its leaves need."""
        self._extension = Extension(self.form)
        self._source = cache(self._source_of)
        self._skolem_form = cache(self._extension.skolem_form)
        # What was paired with our own definitions is undone, since the proof's are now used.
        heads = {head.symbol for head, _ in self.definitions.values()}
        for group in groups(self._leaves, self._stated):
            if any(each.symbol in heads for name in group for each in self._leaves[name]):
                self._forget(group)
        for head in heads:
            name = self._extension.new_symbol(head.name)
            self.glossary[head] = Meaning(name, tuple(range(head.arity)))
        # A case of a split may mention Skolem functions, which must get their meanings first.
        for early in (True, False):
            self._define(early=early)
            self._align_the_rest()
        for step in self.needed:
            for name in self.cited_definitions(step) if self.clause_parents(step) else ():
                self._add_cases(name)
        self.form = self._extension.form

    def _forget(self, group: list[str]) -> None:
        for name in group:
            self.catabots.pop(name, None)
            for symbol in invented(self._leaves[name], self._stated):
                self.glossary.pop(symbol, None)

    def _define(self, *, early: bool) -> None:
        waiting = {n: each for n, each in self.definitions.items() if n not in self._defined}
        while waiting:
            undefined = {self._atom(head).predicate for head, _ in waiting.values()}
            ready = []
            for name, (head, body) in waiting.items():
                ours = self._translated(body)
                plain = all(each.name in self._stated for each in functions_of(ours))
                if undefined.isdisjoint(symbol_names(ours)) and (plain or not early):
                    self._defined[name] = self._extension.define(self._atom(head), ours)
                    ready.append(name)
            if not ready:
                return
            waiting = {name: each for name, each in waiting.items() if name not in ready}

    def _align_the_rest(self) -> None:
        fixed = self._stated | {meaning.name for meaning in self.glossary.values()}
        waiting = {
            name: translated(self._steps[name].clause or (), self.glossary)
            for name in self._leaves
            if name not in self.catabots and self._is_settled(self._steps[name])
        }
        self._leaves.update(waiting)
        for group in groups(waiting, fixed):
            for style in STYLES:
                givens = [list(self._givens_for(name, style)) for name in group]
                ours = [[given.literals for given in each] for each in givens]
                if numbers := self._align(group, ours, fixed):
                    for candidates, number in zip(givens, numbers, strict=True):
                        self._extension.add(candidates[number])
                    break

    def _givens_for(self, leaf: str, style: Callable[[Formula], Formula]) -> Iterator[Given]:
        check_time()
        for step in self._ancestry(self._steps[leaf]):
            for known in self._source(step.name):
                if form := self._skolem_form(known, style):
                    yield from clauses_of(form, self._leaves[leaf])

    def _is_settled(self, step: TstpStep) -> bool:
        """Whether every definition that a step rests on has been made."""
        names = (each.name for each in self._ancestry(step))
        return all(name in self._defined for name in names if name in self.definitions)

    def _source_of(self, name: str) -> list[Known]:
        """Our formulas for a step that is an input, a definition, or the use of a definition."""
        step = self._steps[name]
        if name in self._defined:
            return list(self._defined[name].directions)
        if not step.parents:
            return [known] if (known := self._statement(step)) else []
        if not 0 < len(self.cited_definitions(step)) < len(step.parents):
            return []
        roots = [each.name for each in self._ancestry(step) if not each.parents]
        definitions = [self._defined[root] for root in roots if root in self._defined]
        # If the prover has also simplified the formula, its parts are named in the input instead.
        inputs = (self._translated(self._steps[root].formula) for root in roots)
        named = [with_names(formula, definitions) for formula in inputs]
        wanted = [self._translated(step.formula), *named, *map(Not, named)]
        found: list[Known] = []
        for known in (known for root in roots for known in self._source(root)):
            folded = (self._extension.fold(known, formula, definitions) for formula in wanted)
            found += islice(filter(None, folded), 1)
        return found

    def _add_cases(self, name: str) -> None:
        if name in self._defined and name not in self._cases:
            forms = (self._skolem_form(each, STYLES[0]) for each in self._defined[name].directions)
            givens = [given for form in forms if form for given in clauses_of(form)]
            for given in givens:
                self._extension.add(given)
            self._cases[name] = [given.literals for given in givens]

    def _statement(self, step: TstpStep) -> Known | None:
        """The premise, or the negated conjecture, for an input of the proof."""
        return self._by_name.get(step.name) or self._by_formula.get(
            canonical(self._translated(step.formula))
        )

    @cached_property
    def _by_name(self) -> dict[str, Known]:
        found = {each.name: Known(each.name, each.formula) for each in self.form.problem.premises}
        for step in self.form.preparation:
            if step.rule == "negate":
                found.update(dict.fromkeys(step.parents, Known(step.name, step.formula)))
        return found

    @cached_property
    def _by_formula(self) -> dict[Formula, Known]:
        statements = self.form.problem.statements
        return {canonical(each.formula): self._by_name[each.name] for each in statements}
