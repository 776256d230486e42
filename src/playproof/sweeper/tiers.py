"""The strengths of logic, and their partial order.

basic < pairs  < lp < rounding < complete
basic < linear < lp
"""

from playproof.base.errors import PlayproofError
from playproof.base.words import listed

TIERS = ("basic", "pairs", "linear", "lp", "rounding", "complete")
#: What a step of each tier adds to a board's difficulty, before its size is counted.
POINTS = {"pairs": 2, "linear": 4, "lp": 6, "rounding": 10, "complete": 16}


def within(tier: str) -> tuple[str, ...]:
    """The tiers whose steps this one may take, easiest first and ending with itself."""
    if tier not in TIERS:
        raise PlayproofError(f"there is no tier `{tier}`; use {listed(TIERS, 'or')}")
    return ("basic", "linear") if tier == "linear" else TIERS[: TIERS.index(tier) + 1]


def shortcut(tier: str) -> tuple[str, ...]:
    """Fewer tiers than `within`, which still reach all that this one does."""
    return within(tier) if tier in ("basic", "pairs", "linear") else ("basic", "pairs", tier)


def below(tier: str) -> tuple[str, ...]:
    """Tiers that together reach all that those below this one do."""
    lower = within(tier)[:-1]
    return shortcut(lower[-1]) if "lp" in lower else lower
