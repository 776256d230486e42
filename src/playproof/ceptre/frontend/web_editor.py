"""Projects of the Ceptre web editor (chrisamaphone/ceptre-editor), as Ceptre text.

A project is a JSON list: its sets, its predicates, those that are locked, its rules, its starting
facts, and three counters.
"""

import re
from collections.abc import Iterator

from playproof.base.source import Source
from playproof.base.stored import Field, parse_json

_NUMBERS = "numbers"  # the editor's built-in set
_COMPARISONS = {
    "less_than": "<",
    "greater_than": ">",
    "less_than_equal": "<=",
    "greater_than_equal": ">=",
    "equal": "==",
}
_NAME = re.compile(r"[^\W\d_][\w'/-]*")
_WHOLE_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)")
_CALCULATION = re.compile(r"(?:\s*+(?:[A-Z][\w']*+|[0-9]++|[-+*%()]))++\s*")


def imported(source: Source) -> Source:
    """The source itself, unless it is a project. No Ceptre program begins with a bracket."""
    if not re.match(r"\s*\[\s*\[", source.text):
        return source
    project = parse_json(source.text, source.name)
    if len(parts := project.items()) < 5:
        raise project.error("is neither a Ceptre program nor a project of the Ceptre web editor")
    sets, predicates, _, rules, facts = (part.items() for part in parts[:5])
    lines = [
        "% Imported from the Ceptre web editor.",
        f"{_NUMBERS} : type.  #builtin INT {_NUMBERS}.",
        *(line for each in sets for line in _type(each)),
        *map(_predicate, predicates),
        "stage main = {",
        *map(_rule, rules),
        "}",
        "#interactive main.",
        "context init = {",
        ",\n".join(f"  {_atom(fact)}" for fact in facts),
        "}.",
        "#trace _ main init.",
    ]
    return Source("\n".join(lines) + "\n", source.name)


def _name(field: Field) -> str:
    if not _NAME.fullmatch(field.text()):
        raise field.error("must be a name; finish it in the web editor, and save again")
    return field.text()


def _type(each: Field) -> Iterator[str]:
    if (name := _name(each["id"])) != _NUMBERS:
        yield f"{name} : type."
        yield from (f"{_name(member)} : {name}." for member in each["elements"].items())


def _predicate(predicate: Field) -> str:
    kinds = (_name(argument["value"]) for argument in predicate["arguments"].items())
    return " ".join((_name(predicate["name"]), *kinds, ": pred."))


def _rule(rule: Field) -> str:
    premises, conclusions = [], []
    for atom in rule["predicateSet"].items():
        if sign := _COMPARISONS.get(atom["name"].text()):
            terms = (_term(argument["arg"]) for argument in atom["arguments"].items())
            premises.append(f" {sign} ".join(terms))
        elif atom["id"].text().startswith("a"):  # for "add", where a condition has a `c`
            conclusions.append(_atom(atom))
        else:
            premises.append(_atom(atom) if atom.value.get("removeFlag") else f"${_atom(atom)}")
    left, right = (" * ".join(side) or "()" for side in (premises, conclusions))
    return f"  {_name(rule['name'])} : {left} -o {right}."


def _atom(atom: Field) -> str:
    terms = (_term(argument["arg"]) for argument in atom["arguments"].items())
    return " ".join((_name(atom["name"]), *terms))


def _term(field: Field) -> str:
    text = str(field.value).strip()
    is_calculation = field.value is not None and re.match(r"[A-Z0-9(].*[-+*/%^.(]", text)
    if _WHOLE_NUMBER.fullmatch(text):
        return text
    if not is_calculation:
        return _name(field)
    if not _CALCULATION.fullmatch(text):
        raise field.error(f"has `{text}`, but only whole numbers and + - * % can be imported")
    spaced = re.sub(r"\s*([-+*%])\s*", r" \1 ", text)
    return f"({spaced.replace('%', 'mod')})"
