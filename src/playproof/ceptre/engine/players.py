"""Whose a move is, and what each player wants."""

from collections.abc import Sequence

from playproof.ceptre.kernel.moves import Firing
from playproof.ceptre.kernel.position import Setting


def owner_of(setting: Setting, move: Firing) -> int | None:
    """The number of the player whose move this is, or None if it is chance's."""
    return 0 if not move.rule.link and move.rule.stage in setting.interactive else None


def decision_stages(setting: Setting) -> frozenset[str]:
    """The stages in which a player may have a move."""
    return setting.interactive


def utilities(payoffs: Sequence[int]) -> Sequence[int]:
    """What each player maximises: of two, their payoff less the other's, and else their own."""
    if len(payoffs) == 2:
        return payoffs[0] - payoffs[1], payoffs[1] - payoffs[0]
    return payoffs


def quiescing_stages(setting: Setting) -> frozenset[str]:
    """The stages that the player may end with `(quiesce)`."""
    return setting.interactive
