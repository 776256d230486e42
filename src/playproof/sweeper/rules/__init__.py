"""The rules by name: each meaning in the kernel's table, and those that users register.

The modules here give a built-in rule its own wording, basic operation or way of being generated.
A rule that has no module here gets the defaults of `Rule`.
"""

import re
from typing import Any

from playproof.base.errors import PlayproofError
from playproof.base.words import listed
from playproof.sweeper.clue import CountRule, Rule
from playproof.sweeper.kernel import rules as table
from playproof.sweeper.kernel.constraint import Count, Meaning
from playproof.sweeper.rules.blocks import Blocks
from playproof.sweeper.rules.chains import Chains
from playproof.sweeper.rules.counts import COUNT, NUMBER, TOTAL
from playproof.sweeper.rules.dominant import Dominant
from playproof.sweeper.rules.symmetry import SYMMETRY

_WORDED = {
    rule.name: rule for rule in (NUMBER, TOTAL, COUNT, Blocks(), Chains(), Dominant(), SYMMETRY)
}


class _PickledByName:
    """A class that is made at run time cannot be imported by a worker, but its name is known."""

    name: str

    def __reduce__(self) -> tuple[Any, ...]:
        return rule_named, (self.name,)


def with_defaults(meaning: type[Meaning]) -> Rule:
    """A rule that has this meaning, and the default wording and generation."""
    defaults = CountRule if issubclass(meaning, Count) else Rule
    rule: Rule = type(meaning.__name__, (meaning, _PickledByName, defaults), {})()
    return rule


BUILT_IN = tuple(_WORDED.get(meaning.name) or with_defaults(meaning) for meaning in table.BUILT_IN)

_RULES = {rule.name: rule for rule in BUILT_IN}


def register_rule(rule: Rule) -> None:
    """Make a rule known to the readers, the generator and the checker in this process."""
    name = getattr(rule, "name", "")
    if not isinstance(rule, Rule) or not re.fullmatch("[a-z]{1,30}", name):
        raise PlayproofError(f"{type(rule).__name__} must be a Rule named in small letters a to z")
    if _RULES.get(name) in BUILT_IN:
        raise PlayproofError(f"`{name}` is a built-in rule")
    _RULES[name] = table.MEANINGS[name] = rule


def extra_rules() -> list[str]:
    """The names of the rules that can be added to a game."""
    return [name for name, rule in _RULES.items() if rule not in (NUMBER, TOTAL)]


def rule_named(name: str) -> Rule:
    if name.lower() not in _RULES:
        raise PlayproofError(f"there is no rule `{name}`; use {listed(extra_rules(), 'or')}")
    return _RULES[name.lower()]
