"""Stages and links, by interleaving forward and backward chaining.

Every rule is a forward rule, guarded by a token for its stage and its tier: the stage's priorities,
and then its links. The goal `{after F}` fires rules until none applies, and then proves `after F`
backwards. That swaps the token for the next tier's and goes on, or after the last tier collects the
facts that are left into the list F. Firing a rule gives the token of a first tier.

Persistence belongs to a fact in Ceptre, so `!p` becomes `!p/always`, and a rule is written once for
each kind of fact that its premises could meet.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product

from playproof.base.errors import Diagnostic, InputError
from playproof.ceptre.celf.formulas import Formulas, Goal
from playproof.ceptre.celf.vocabulary import Untranslatable, Vocabulary
from playproof.ceptre.kernel.modes import binds
from playproof.ceptre.kernel.parts import all_conclusions
from playproof.ceptre.kernel.patterns import Var
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import (
    Absent,
    Action,
    Atom,
    Call,
    Clause,
    Every,
    Narration,
    Premise,
    Rule,
    Test,
    Variable,
)
from playproof.ceptre.kernel.syntax import Place
from playproof.ceptre.world import World

MAX_FORMS = 256  # of one rule, whose premises may each be linear or persistent


def to_celf(world: World, *, partly: bool = False) -> str:
    """The text of a Celf file whose query makes one play, and binds `Final` to its last state.

    Raises InputError, naming each construct that has no translation. With `partly`, a rule that
    holds one becomes a comment. What does not change which plays are legal is listed at the top.
    """
    return _Export(world.setting, partly).text()


class _Export:
    def __init__(self, setting: Setting, partly: bool) -> None:
        self._setting, self._program, self._partly = setting, setting.program, partly
        self._words = Vocabulary(setting.program.signature)
        self._errors: list[Diagnostic] = []
        made = [part for rule in self._program.rules for part in all_conclusions(rule)]
        self._narrates = any(isinstance(part, Narration) for part in made)
        self._kinds = {(f.predicate, f.persistent) for f in setting.trace.facts}
        self._kinds.update((a.predicate, a.mark == "!") for a in made if isinstance(a, Atom))

    def _own(self, name: str) -> str:
        return self._words.name("own", name)

    def _token(self, stage: str | None, rank: int = 0) -> Goal:
        """With no stage, the play has halted."""
        text = "halted" if stage is None else f"stage/{stage}"
        text += f"/{rank}" if rank else ""
        return Goal(self._words.name(("token", stage, rank), text), True)

    def _tokens(self) -> list[list[Goal]]:
        tiers = self._setting.tiers.items()
        ranked = [[self._token(name, r) for r in range(len(each) or 1)] for name, each in tiers]
        return [*ranked, [self._token(None)]]

    def text(self) -> str:
        program = self._program
        declarations = [*self._words.declarations(), *self._predicates()]
        clauses = [c for group in program.clauses.values() for c in group]
        sections = {
            "Clauses": [line for clause in clauses for line in self._clause(clause)],
            "Rules": [line for rule in program.rules for line in self._rule(rule)],
            "When no rule applies": list(self._ending()),
            "The start": self._attempt(self._setting.trace.place, "the start", self._query),
        }
        if self._errors:
            raise InputError(sorted(set(self._errors), key=lambda d: (d.line, d.column)))
        sections = {"Declarations": declarations, "Relations": self._words.library, **sections}
        blocks = ["\n".join([f"% {title}", *lines]) for title, lines in sections.items() if lines]
        return "\n\n".join(filter(None, ["\n".join(self._remarks()), *blocks])) + "\n"

    def _remarks(self) -> Iterator[str]:
        setting, rules = self._setting, self._program.rules
        left_out = {
            "weights": any(rule.weight != 1 for rule in rules),
            "narration": self._narrates,
            "#interactive": setting.interactive,
            "the step limit": setting.trace.limit is not None,
            "invariants": setting.invariants or self._program.grammars,
            "strategies": self._program.strategies,
            "players (`by`)": self._program.has_by,
            "#payoff": self._program.payoffs,
            "#secret": self._program.secrets,
            "boards and captions": self._program.display or any(rule.display for rule in rules),
        }
        if named := [name for name, present in left_out.items() if present]:
            yield f"% Celf has no counterpart for: {', '.join(named)}."
        if any(persistent for _, persistent in self._kinds):
            yield "% In Celf, one persistent fact can serve several premises of a rule."

    def _predicates(self) -> Iterator[str]:
        words = self._words
        for name, declaration in words.signature.predicates.items():
            for suffix in ("", "/always") if (name, True) in self._kinds else ("",):
                kind = words.kind(declaration.arguments, "type")
                yield f"{words.name('atom', name + suffix)} : {kind}."
        yield from (f"{token} : type." for tokens in self._tokens() for token in tokens)
        facts = self._own("facts")
        yield f"{facts} : type."
        yield from (f"{self._own(name)} : {facts} -> type." for name in ("after", "left"))

    def _attempt(self, place: Place, what: str, write: Callable[[], Iterable[str]]) -> list[str]:
        try:
            return list(write())
        except Untranslatable as construct:
            return self._refuse(what, [(place, str(construct))])

    def _refuse(self, what: str, constructs: Sequence[tuple[Place, str]]) -> list[str]:
        for place, name in () if self._partly else constructs:
            hint = f"--partly leaves out {what}, and translates the rest"
            self._errors += place.error(f"{name} has no translation to Celf", hint).diagnostics
        names = " and ".join(dict.fromkeys(name for _, name in constructs))
        return [f"% Left out: {what} at line {constructs[0][0].line}, for {names}."]

    def _foreign(self, pieces: Iterable[object]) -> Iterator[tuple[Place, str]]:
        for piece in pieces:
            if isinstance(piece, Absent):
                yield piece.place, "negation"
            elif isinstance(piece, Every):
                yield piece.place, "a comprehension"
            elif isinstance(piece, Action):
                yield piece.place, "an action"
            elif isinstance(piece, Call) and piece.predicate in self._setting.clauses.sensors:
                yield piece.place, "a sensor"

    def _forms(self, premises: Sequence[Premise], variables: Sequence[Variable]) -> list[Formulas]:
        """One for each way that the premises can be met. A premise that nothing makes has none."""
        atoms = [premise for premise in premises if isinstance(premise, Atom)]
        choices = [self._persistence(atom) for atom in atoms]
        if sum(len(choice) > 1 for choice in choices) >= MAX_FORMS.bit_length():
            raise Untranslatable("so long a list of premises that may be persistent")
        places, stateful = [atom.place.at for atom in atoms], self._setting.clauses.stateful
        return [
            Formulas(self._words, variables, stateful, dict(zip(places, choice, strict=True)))
            for choice in product(*choices)
        ]

    def _persistence(self, atom: Atom) -> list[bool]:
        """Whether the facts that a premise can meet are persistent: no, yes or either."""
        if atom.mark == "!":
            return [True] if (atom.predicate, True) in self._kinds else []
        return [p for p in (False, True) if (atom.predicate, p) in self._kinds] or [False]

    def _clause(self, clause: Clause) -> list[str]:
        what = f"a clause of `{clause.predicate}`"
        reads = [g for g in clause.body if isinstance(g, Atom) and g.mark == "$"]
        foreign = [*self._foreign(clause.body), *((g.place, "`$` in a clause") for g in reads)]
        if any(isinstance(g, Atom) and g.predicate == clause.predicate for g in clause.body):
            foreign.append((clause.place, "a `bwd` fact in the state"))
        if foreign:
            return self._refuse(what, foreign)
        return self._attempt(clause.place, what, partial(self._write_clause, clause))

    def _write_clause(self, clause: Clause) -> Iterator[str]:
        for form in self._forms(clause.body, clause.variables):
            for premise in _tests_late(clause.body):
                form.premise(premise)
            head = form.atom(clause.predicate, clause.head)
            yield f"{self._words.fresh(clause.name)} : {_backward(head, form.goals)}."

    def _rule(self, rule: Rule) -> list[str]:
        what = f"the rule `{rule.name}`"
        foreign = list(self._foreign((*rule.query.premises, *rule.conclusions)))
        if not isinstance(rule.weight, int):
            foreign.append((rule.place, "a weight that varies, and so may be 0,"))
        if foreign:
            return self._refuse(what, foreign)
        return self._attempt(rule.place, what, partial(self._write_rule, rule))

    def _write_rule(self, rule: Rule) -> Iterator[str]:
        rank = next(r for r, tier in enumerate(self._setting.tiers[rule.stage]) if rule in tier)
        then = self._token(rule.link.target if rule.link else rule.stage)
        for form in self._forms(rule.query.premises, rule.query.variables) if rule.weight else ():
            form.goals.append(self._token(rule.stage, rank))
            made = [then, *filter(None, map(form.premise, rule.query.premises))]
            for atom in (part for part in rule.conclusions if isinstance(part, Atom)):
                persistent = atom.mark == "!"
                text = form.atom(atom.predicate, atom.arguments, persistent)
                made.append(Goal(text, not persistent))
            yield f"{self._words.fresh(rule.name)} : {_tensor(form.goals)} -o {{{_tensor(made)}}}."

    def _ending(self) -> Iterator[str]:
        words, after, left, facts = self._words, *map(self._own, ("after", "left", "facts"))
        for tokens in self._tokens():
            goals = [*(f"({token} -o {{{after} F}})" for token in tokens[1:]), f"{left} F"]
            for token, goal in zip(tokens, goals, strict=True):
                yield f"{words.fresh(f'qui/{token}')} : {after} F o- {token} o- {goal}."
        for name, declaration in words.signature.predicates.items():
            if (name, False) in self._kinds:
                variables = [Variable(f"A{n}", k) for n, k in enumerate(declaration.arguments)]
                slots = list(map(Var, range(len(variables))))
                atom = Formulas(words, variables, (), {}).atom(name, slots)
                member = self._own(f"with/{name}")
                yield f"{member} : {words.kind(declaration.arguments, facts)} -> {facts}."
                listed = " ".join((member, *(variable.name for variable in variables), "F"))
                yield f"{words.fresh(f'left/{name}')} : {left} ({listed}) o- {atom} o- {left} F."
        yield f"{self._own('nothing')} : {facts}."
        yield f"{words.fresh('left/nothing')} : {left} {self._own('nothing')}."

    def _query(self) -> Iterator[str]:
        trace, form = self._setting.trace, Formulas(self._words, (), (), {})
        facts = [Goal(form.atom(*fact), not fact.persistent) for fact in trace.facts]
        start = _tensor([self._token(trace.stage), *facts])
        yield f"#query * * 1 1 {start} -o {{{self._own('after')} Final}}."


def _tests_late(body: Sequence[Premise]) -> list[Premise]:
    """A comparison waits for the subgoals that first mention its variables."""
    first: dict[int, int] = {}
    for index, goal in enumerate(body):
        for slot in () if isinstance(goal, Test) else binds(goal):
            first.setdefault(slot, index)

    def turn(index: int) -> float:
        goal = body[index]
        waits = binds(goal) if isinstance(goal, Test) and goal.operator != "==" else ()
        return max([index, *(first.get(slot, 0) + 0.5 for slot in waits)])

    return [body[index] for index in sorted(range(len(body)), key=turn)]


def _tensor(goals: Sequence[Goal]) -> str:
    return " * ".join(map(str, goals))


def _backward(head: str, goals: Sequence[Goal]) -> str:
    return head + "".join(f" {'o-' if goal.linear else '<-'} {goal.text}" for goal in goals)
