"""The rules by name. Each built-in rule is one module here."""

import re

from playproof.base.errors import PlayproofError
from playproof.base.words import listed
from playproof.sweeper.kernel.clue import Rule
from playproof.sweeper.kernel.rules.blocks import Blocks
from playproof.sweeper.kernel.rules.chains import Chains
from playproof.sweeper.kernel.rules.counts import COUNT, NUMBER, TOTAL
from playproof.sweeper.kernel.rules.dominant import Dominant
from playproof.sweeper.kernel.rules.symmetry import SYMMETRY

#: Share codes hold positions in this list, so it may only grow at its end.
BUILT_IN = (NUMBER, TOTAL, COUNT, Blocks(), Chains(), Dominant(), SYMMETRY)

_RULES: dict[str, Rule] = {rule.name: rule for rule in BUILT_IN}


def register_rule(rule: Rule) -> None:
    """Make a rule known to the readers, the generator and the checker in this process."""
    name = getattr(rule, "name", "")
    if not isinstance(rule, Rule) or not re.fullmatch("[a-z]{1,30}", name):
        raise PlayproofError(f"{type(rule).__name__} must be a Rule named in small letters a to z")
    if _RULES.get(name) in BUILT_IN:
        raise PlayproofError(f"`{name}` is a built-in rule")
    _RULES[name] = rule


def restore_rule(kind: type[Rule], attributes: dict[str, object]) -> Rule:
    """Unpickle a rule."""
    if type(known := _RULES.get(kind.name)) is kind:
        return known
    rule = object.__new__(kind)
    vars(rule).update(attributes)
    return rule


def extra_rules() -> list[str]:
    """The names of the rules that can be added to a game."""
    return [name for name, rule in _RULES.items() if rule not in (NUMBER, TOTAL)]


def rule_named(name: str) -> Rule:
    if name.lower() not in _RULES:
        raise PlayproofError(f"there is no rule `{name}`; use {listed(extra_rules(), 'or')}")
    return _RULES[name.lower()]
