"""Whether a generative signature is an inductive invariant, decided in Presburger arithmetic.

With one nonterminal on the left of each rule, a multiset is derivable exactly if some rule counts
satisfy the state equation and every rule used is connected to the seed through rules used. That is
a formula G(v). A transition with guard L and change D preserves the signature if G(v) and v >= L
imply G(v + D).
"""

from collections import Counter
from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

from playproof.base.budget import Budget
from playproof.base.clock import check_time
from playproof.base.errors import LimitReached
from playproof.ceptre.analysis.smt import decide
from playproof.ceptre.kernel.boxes import Transition
from playproof.ceptre.kernel.net import Net
from playproof.ceptre.kernel.parts import all_conclusions
from playproof.ceptre.kernel.places import FORGOTTEN, STAGE, Abstraction, Places, stage_fact
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.program import Atom, Grammar
from playproof.ceptre.kernel.terms import Fact


class Preservation(NamedTuple):
    """`escape` is a rule, and a derivable state from which it leads to one that is not."""

    escape: tuple[str, Counter[Fact]] | None
    #: Rules whose left side no derivable state has, and which therefore pass for nothing.
    vacuous: list[str]


def check_preservation(setting: Setting, grammar: Grammar) -> Preservation:
    """Raises LimitReached if the program has endless types, or the time runs out."""
    import z3

    productions = (grammar.start, *grammar.productions)
    terminals = list(dict.fromkeys(fact for p in productions for fact in p.terminals))
    _require_finite_types(setting, terminals)
    # The net must hold the steps from every derivable state, and not only from those reached.
    net = Net(setting, Abstraction(), [*terminals, *map(stage_fact, setting.tiers)])
    counts = {fact: z3.Int(f"v{index}") for index, fact in enumerate(terminals)}
    derivable = _derivable(z3, grammar, counts, "a")[1]
    live, seen = set(), set()
    for transition in net.transitions.all:
        check_time()
        guard = _guard(transition, counts)
        if guard is None or _solve(z3, [derivable, *guard]) is None:
            continue
        live.add(transition.rule.id)
        change = {fact: n for fact, n in transition.change.items() if fact.predicate != STAGE}
        if (
            not change
            or (key := (tuple(g.sexpr() for g in guard), frozenset(change.items()))) in seen
        ):
            continue
        seen.add(key)
        conditions = [derivable, *guard]
        if change.keys() <= counts.keys():
            after = {fact: count + change.get(fact, 0) for fact, count in counts.items()}
            unknowns, formula = _derivable(z3, grammar, after, "b")
            conditions.append(z3.ForAll(unknowns, z3.Not(formula)))
        if (model := _solve(z3, conditions)) is not None:
            state = {f: model.eval(v, model_completion=True).as_long() for f, v in counts.items()}
            return Preservation((transition.rule.name, +Counter(state)), [])
    return Preservation(None, [rule.name for rule in setting.program.rules if rule.id not in live])


def _require_finite_types(setting: Setting, terminals: list[Fact]) -> None:
    """Only then is each place of the net one fact."""
    places = Places(setting.program.signature, Abstraction())
    conclusions = (part for rule in setting.program.rules for part in all_conclusions(rule))
    facts: list[Fact | Atom] = [*terminals, *(c for c in conclusions if isinstance(c, Atom))]
    for fact in facts:
        if FORGOTTEN in places.forget(fact.predicate, fact.arguments):
            message = f"a signature is decided for finite types, and `{fact.predicate}` has others"
            raise LimitReached(message)


def _guard(transition: Transition, counts: Mapping[Fact, Any]) -> list[Any] | None:
    """None if it needs a fact that the signature never makes."""
    least = {fact: n for fact, n in transition.guard.least.items() if fact.predicate != STAGE}
    if not least.keys() <= counts.keys():
        return None
    zero = [counts[fact] == 0 for fact in transition.guard.most if fact in counts]
    return [*(counts[fact] >= n for fact, n in least.items()), *zero]


def _derivable(
    z3: Any, grammar: Grammar, counts: Mapping[Fact, Any], tag: str
) -> tuple[list[Any], Any]:
    """G, and the unknowns that it leaves open: rule counts, and distances from the seed."""
    productions = (grammar.start, *grammar.productions)
    used = [z3.Int(f"{tag}n{index}") for index in range(len(productions))]
    names = list(dict.fromkeys(production.nonterminal for production in productions))
    distance = {name: z3.Int(f"{tag}d{index}") for index, name in enumerate(names)}
    pairs = list(zip(productions, used, strict=True))
    parts = [used[0] == 1, *(n >= 0 for n in used)]
    parts += (
        z3.Sum([p.terminals.count(fact) * n for p, n in pairs]) == v for fact, v in counts.items()
    )
    for name in names[1:]:
        rewritten = z3.Sum([n for p, n in pairs if p.nonterminal == name])
        parts.append(z3.Sum([p.nonterminals.count(name) * n for p, n in pairs]) == rewritten)
        makers = (
            z3.And(n > 0, distance[p.nonterminal] < distance[name])
            for p, n in pairs
            if name in p.nonterminals and p.nonterminal != name
        )
        parts.append(z3.Or(rewritten == 0, *makers))
    return [*used, *distance.values()], z3.And(parts)


def _solve(z3: Any, conditions: list[Any]) -> Any:
    """A model, or None. Each method is complete, but which is quick depends on the formula."""
    for share, method in product((0.05, 0.5), ("qsat", "smt", "qe")):
        solver = z3.Then("simplify", "qe-light", method, "smt").solver()
        solver.add(conditions)
        if (answer := decide(solver, share * Budget(None).left())) != "unknown":
            return solver.model() if answer == "sat" else None
    raise LimitReached("Z3 did not decide in time whether the rules preserve it")
