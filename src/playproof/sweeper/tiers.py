"""The strengths of logic, and their partial order.

basic < pairs  < lp < rounding < complete
basic < linear < lp
"""

from playproof.base.errors import PlayproofError
from playproof.base.words import listed

TIERS = ("basic", "pairs", "linear", "lp", "rounding", "complete")


def within(tier: str) -> tuple[str, ...]:
    """The tiers whose steps this one may take, easiest first and ending with itself."""
    if tier not in TIERS:
        raise PlayproofError(f"there is no tier `{tier}`; use {listed(TIERS, 'or')}")
    return ("basic", "linear") if tier == "linear" else TIERS[: TIERS.index(tier) + 1]
