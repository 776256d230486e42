"""Induction over steps, by Flanagan and Leino's Houdini method.

The invariant and many guesses all hold at the start. Z3 is asked whether a step from a state where
they all hold can break one, and each that may break is weakened or dropped. If the invariant is
still there when no step breaks anything, it holds in every play. Only Z3's `unsat` counts as "no".
"""

from collections.abc import Iterator, Sequence
from itertools import cycle, takewhile
from typing import Any, NamedTuple

from playproof.base.errors import LimitReached
from playproof.ceptre.analysis.covering import show_comparison
from playproof.ceptre.analysis.induction.formulas import (
    Case,
    Copy,
    Matcher,
    Relation,
    Vocabulary,
    any_of,
    numeral,
    total,
)
from playproof.ceptre.analysis.induction.lemmas import Lemmas
from playproof.ceptre.analysis.refining import written_numbers
from playproof.ceptre.analysis.smt import decide
from playproof.ceptre.kernel.places import STAGE
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Atom, AtStage, Call, Query, Rule, within
from playproof.ceptre.kernel.steps import Piece, pieces

_QUERY_SECONDS = 3
_ATTEMPTS = 5


class Induction(NamedTuple):
    """What induction found. Without a proof, `escape` is a rule that may break the invariant."""

    escape: str | None
    #: Of the lemmas behind a proof, the equations between sums.
    equations: Sequence[str] = ()


class _Step(NamedTuple):
    """One way for a piece of a rule to fire."""

    rule: Rule
    looks_at: set[str]
    text: str
    changes: list[Copy]


def prove_by_induction(setting: Setting, pattern: Query) -> Induction:
    """Try to show that no state matches. Raises LimitReached for what has no formula."""
    import z3

    # To leave out `qui` only makes the claim stronger.
    premises = tuple(p for p in pattern.premises if not isinstance(p, AtStage) or p.name)
    pattern = pattern._replace(premises=premises)
    if (predicates := _predicates_seen(setting, pattern)) is None:
        raise LimitReached("induction cannot take a pattern with `~qui`, or a clause over facts")
    if setting.start().witness(pattern) is not None:
        raise LimitReached("induction cannot start, as the pattern without `qui` matches at once")
    words = Vocabulary(setting)
    steps = [
        step
        for rule in setting.program.rules
        for number, piece in enumerate(pieces(setting, rule))
        for step in _steps(words, rule, piece, [] if number else _rivals(setting, rule))
    ]
    context = z3.Context()
    numbers = setting.program.signature.numbers.keys()
    numeric = {relation.predicate for relation, kinds in words.types.items() if numbers & kinds}
    for attempt in range(_ATTEMPTS):
        changing = [s for s in steps if any(c.relation.predicate in predicates for c in s.changes)]
        found = _Houdini(z3, context, words, pattern, predicates).run(changing)
        # The next attempt adds what those steps look at, and at first only what has numbers.
        more = {name for step in changing for name in step.looks_at} - predicates
        if found.escape is None or not more:
            break
        predicates |= more & numeric if attempt == 0 and more & numeric else more
    return found


def _predicates_seen(setting: Setting, pattern: Query) -> set[str] | None:
    """The predicates on which a pattern's matches depend, or None if it does not name them all."""
    seen = set()
    for premise in within(pattern.premises):
        if isinstance(premise, Atom):
            seen.add(premise.predicate)
        elif isinstance(premise, AtStage) and premise.name:
            seen.add(STAGE)
        elif isinstance(premise, AtStage) or (
            isinstance(premise, Call) and premise.predicate in setting.clauses.stateful
        ):
            return None
    return seen


def _rivals(setting: Setting, rule: Rule) -> list[Rule]:
    """The rules that cannot fire when this one does: those of its stage's earlier tiers."""
    earlier = takewhile(lambda tier: rule not in tier, setting.tiers[rule.stage])
    rivals = [rival for tier in earlier for rival in tier]
    if rule.link and rule.stage in setting.interactive:  # a player may end the stage at any time
        return [rival for rival in rivals if rival.link]
    return rivals


def _steps(words: Vocabulary, rule: Rule, piece: Piece, rivals: list[Rule]) -> Iterator[_Step]:
    matcher = Matcher(words)
    blocked = [
        matcher.can_fire(rival.weight, case)
        for rival in rivals
        for case in matcher.cases(rival.query.premises, Case(rival.query.variables, loose=False))
    ]
    parts = within((*piece.premises, *piece.made, *(p for r in rivals for p in r.query.premises)))
    looks_at = {part.predicate for part in parts if isinstance(part, Atom)}
    for case in matcher.cases(piece.premises, Case(piece.variables, loose=True)):
        changes = [copy for copy in case.claimed if copy.sign]
        for atom in piece.made:
            values = [matcher.term(pattern, case) for pattern in atom.arguments]
            names = tuple(words.fresh() for _ in values)
            case.fresh += names
            case.conditions += (f"(= {n} {value})" for n, value in zip(names, values, strict=True))
            relation = Relation(atom.predicate, atom.mark == "!")
            # This is true anyway. It points Z3 to the new fact when it instantiates quantifiers.
            case.conditions.append(f"(>= {words.copies(relation, names)} 0)")
            changes.append(Copy(relation, names, 1))
        lines = [f"(declare-const {name} Int)" for name in case.fresh]
        lines += (f"(assert {each})" for each in (*case.conditions, f"(not {any_of(blocked)})"))
        yield _Step(rule, looks_at, "\n".join(lines), changes)


class _Houdini:
    """One attempt, with guesses about some predicates only."""

    def __init__(
        self, z3: Any, context: Any, words: Vocabulary, pattern: Query, predicates: set[str]
    ) -> None:
        self._z3, self._context, self._words = z3, context, words
        setting = words.setting
        relations = [relation for relation in words.types if relation.predicate in predicates]
        numbers = written_numbers(setting, list(within(pattern.premises)))
        self._lemmas = Lemmas(words, relations, numbers)
        self._common = "\n".join([*words.declarations(), *self._lemmas.declarations()])
        # The program's other invariants are guesses too, so that a designer can supply a lemma.
        self._patterns = [pattern]
        for other in (invariant.pattern for invariant in setting.invariants):
            seen = _predicates_seen(setting, other)
            usable = seen is not None and seen <= predicates and other != pattern
            if usable and setting.start().witness(other) is None:
                self._patterns.append(other)

    def run(self, steps: Sequence[_Step]) -> Induction:
        claim, questions = self._patterns[0], [(step, self._solver(step)) for step in steps]
        while True:
            # Go round until every step in a row has left the lemmas as they were.
            unchanged, rounds = 0, cycle(questions)
            while unchanged < len(questions):
                unchanged += 1
                step, solver = next(rounds)
                while self._weaken_lemmas(step, solver):
                    unchanged = 1
            before = len(self._patterns)
            for pattern in self._patterns.copy():
                escapes = (
                    step for step, solver in questions if not self._keeps(step, solver, pattern)
                )
                if escape := next(escapes, None):
                    if pattern is claim:
                        return Induction(escape.rule.name)
                    self._patterns.remove(pattern)
            if len(self._patterns) == before:
                return Induction(None, list(self._equations()))

    def _solver(self, step: _Step) -> Any:
        """A solver that knows the step, and for each quantity `q` its value `next_q` afterwards."""
        lines = [self._common, step.text]
        for quantity, name in self._lemmas.names.items():
            shares = (
                f"(* {numeral(change.sign)} {quantity.share(change.arguments, self._words)})"
                for change in step.changes
                if change.relation == quantity.relation
            )
            lines.append(f"(declare-const next_{name} Int)")
            lines.append(f"(assert (= next_{name} {total([name, *shares])}))")
        solver = self._z3.SimpleSolver(self._context)
        solver.set(mbqi=False)  # so Z3 soon gives up, with a model that is good enough to go on
        solver.from_string("\n".join(lines))
        return solver

    def _matching(self, pattern: Query, changes: Sequence[Copy], *, loose: bool) -> str:
        start = Case(pattern.variables, loose)
        cases = Matcher(self._words, changes).cases(pattern.premises, start)
        return any_of(case.formula() for case in cases)

    def _ask(self, solver: Any, goal: str, names: Sequence[str]) -> dict[str, int] | None:
        """None if the guesses rule out the goal. Otherwise the names' values, if Z3 has any."""
        formulas = [f"(not {self._matching(each, (), loose=False)})" for each in self._patterns]
        formulas += (*self._lemmas.hypotheses(), goal)
        solver.push()
        try:
            solver.from_string("\n".join(f"(assert {formula})" for formula in formulas))
            if decide(solver, _QUERY_SECONDS) == "unsat":
                return None
            try:
                model = solver.model()
            except self._z3.Z3Exception:
                return {}
            constants = {name: self._z3.Int(name, self._context) for name in names}
            return {name: model.eval(each, True).as_long() for name, each in constants.items()}
        finally:
            solver.pop()

    def _keeps(self, step: _Step, solver: Any, pattern: Query) -> bool:
        seen = _predicates_seen(self._words.setting, pattern) or ()
        if all(change.relation.predicate not in seen for change in step.changes):
            return True
        return self._ask(solver, self._matching(pattern, step.changes, loose=True), ()) is None

    def _weaken_lemmas(self, step: _Step, solver: Any) -> bool:
        """Whether the step may break a lemma. If so, the lemmas are made weaker."""
        lemmas = self._lemmas
        after = {quantity: f"next_{name}" for quantity, name in lemmas.names.items()}
        made = [change for change in step.changes if change.sign > 0]
        limits = [
            (each, c.arguments)
            for c in made
            for each in lemmas.limits
            if each.relation == c.relation
        ]
        kept = [lemma.formula(after) for lemma in lemmas.linear]
        kept += (limit.formula(arguments) for limit, arguments in limits)
        names = [*after.values(), *(name for change in made for name in change.arguments)]
        values = self._ask(solver, any_of(f"(not {formula})" for formula in kept), names)
        if values is None:
            return False
        before = len(lemmas.linear) + len(lemmas.limits)
        if values:
            lemmas.admit({quantity: values[name] for quantity, name in after.items()})
            broken = {each for each, row in limits if not each.holds(values[row[each.column]])}
            lemmas.limits = [limit for limit in lemmas.limits if limit not in broken]
        if len(lemmas.linear) + len(lemmas.limits) == before:
            # Z3 gave no hint, so all go that the step could touch.
            touched = {change.relation for change in step.changes}
            lemmas.limits = [each for each in lemmas.limits if each.relation not in touched]
            lemmas.linear = [
                each
                for each in lemmas.linear
                if all(q.relation not in touched for q in each.weights)
            ]
            if len(lemmas.linear) + len(lemmas.limits) == before:
                raise LimitReached(f"Z3 could not judge the rule `{step.rule.name}`")
        return True

    def _equations(self) -> Iterator[str]:
        for lemma in self._lemmas.linear:
            plain_sums = all(each.column is not None and not each.key for each in lemma.weights)
            if lemma.operator == "=" and plain_sums and len(lemma.weights) > 1:
                sign = -1 if lemma.bound < 0 else 1
                weights = {each.show(self._words): sign * n for each, n in lemma.weights.items()}
                yield show_comparison(weights, "=", sign * lemma.bound)
