"""All the premises and all the conclusions of a rule, however they are nested."""

from collections.abc import Iterator

from playproof.ceptre.kernel.program import Conclusion, Every, Premise, Rule, within


def all_premises(rule: Rule) -> Iterator[Premise]:
    """Everything that a rule looks at, in its comprehensions too."""
    yield from within(rule.query.premises)
    for every in rule.comprehensions:
        yield from within(every.premises)


def all_conclusions(rule: Rule) -> Iterator[Conclusion]:
    for conclusion in rule.conclusions:
        yield conclusion
        if isinstance(conclusion, Every):
            yield from conclusion.conclusions
