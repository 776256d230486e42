"""Why a move of the building game is refused, in the game's words."""

from collections.abc import Sequence
from enum import Enum

from playproof.catabot.deduction.bodies import WORDS
from playproof.catabot.kernel.deduction.rules import Fault, Line
from playproof.catabot.kernel.refusals import Refusal
from playproof.logic.formulas import And, Atom, Exists, ForAll, Implies, Or

REFUSALS: dict[Enum, str] = {
    Fault.MALFORMED: "that move lacks what it needs",
    Fault.NO_LINE: "there is no piece {}",
    Fault.NO_FORMULA: "{} is {}",
    Fault.OTHER_KIND: "body {} is not {}",
    Fault.NO_SUBPROOF: "{} is not a room opened by `{}`",
    Fault.APART: "these stand in different rooms, and nothing is usable outside its room",
    Fault.OUT_OF_SCOPE: "body {} is not usable in room {}",
    Fault.BAD_FORMULA: "that shape is too large, or is not made of the game's parts",
    Fault.FREE_VARIABLE: "a tank must stand within its network's frame",
    Fault.TOO_LARGE: "a body may have {} parts, nested {} deep, at most",
    Fault.NOT_ANTECEDENT: "mouth {} does not eat body {}",
    Fault.NOT_FALSE: "body {} is not a bare head",
    Fault.NOT_NEGATION: "guest {} is not a mouth whose egg is a bare head",
    Fault.NOT_CLASSICAL: "`flip` is switched off in this level",
    Fault.ESCAPES: "body {} holds the room's own brick, which cannot leave",
    Fault.NOT_DISJUNCTS: "the rooms' guests are not the prongs of fork {}",
    Fault.CASES_DIFFER: "bodies {} and {} are not the same",
    Fault.NO_OCCURRENCE: "there is no copy #{} of that stack: the body holds {}",
}

_NOUNS: dict[object, str] = {
    And: "a coupled body",
    Or: "a fork",
    Implies: "a mouth",
    ForAll: "a funnel",
    Exists: "a lock",
    Atom: "a pair of equal stacks",
}


def explained(refusal: Refusal, pieces: Sequence[Line]) -> str:
    """What to tell a player whose move the rules have refused among these pieces."""
    details = list(refusal.details)
    match refusal.condition, details:
        case Fault.NO_FORMULA, [int(number)]:
            is_blueprint = pieces[number].step is None
            details.append("only a blueprint so far" if is_blueprint else "a brick, not a body")
        case Fault.OTHER_KIND, [_, kind]:
            details[1] = _NOUNS[kind]
        case Fault.NO_SUBPROOF, [_, tuple(openers)]:
            details[1] = "` or `".join(WORDS[rule] for rule in openers)
    return REFUSALS[refusal.condition].format(*details)
