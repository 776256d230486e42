"""Ceptre: a game's rules as linear logic. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING

from playproof.logic.exports import lazy_exports

if TYPE_CHECKING:
    from playproof.ceptre.analysis.balance import Balance
    from playproof.ceptre.analysis.causes import Causes
    from playproof.ceptre.analysis.exploration import Exploration, explore
    from playproof.ceptre.analysis.fuzzing import Failure, fuzz
    from playproof.ceptre.analysis.ordering import same_play
    from playproof.ceptre.analysis.playouts import simulate
    from playproof.ceptre.analysis.proving import Finding, Proof, prove
    from playproof.ceptre.analysis.strategies import TreeSearch, Turn
    from playproof.ceptre.analysis.sweeps import vary
    from playproof.ceptre.celf.export import to_celf
    from playproof.ceptre.session import Move, Session, Step
    from playproof.ceptre.world import World, load, parse

_HOMES = {
    "world": ("World", "load", "parse"),
    "session": ("Move", "Session", "Step"),
    "analysis.balance": ("Balance",),
    "analysis.causes": ("Causes",),
    "analysis.exploration": ("Exploration", "explore"),
    "analysis.fuzzing": ("Failure", "fuzz"),
    "analysis.ordering": ("same_play",),
    "analysis.playouts": ("simulate",),
    "analysis.proving": ("Finding", "Proof", "prove"),
    "analysis.strategies": ("TreeSearch", "Turn"),
    "analysis.sweeps": ("vary",),
    "celf.export": ("to_celf",),
}

__all__ = [
    "Balance",
    "Causes",
    "Exploration",
    "Failure",
    "Finding",
    "Move",
    "Proof",
    "Session",
    "Step",
    "TreeSearch",
    "Turn",
    "World",
    "explore",
    "fuzz",
    "load",
    "parse",
    "prove",
    "same_play",
    "simulate",
    "to_celf",
    "vary",
]

__getattr__ = lazy_exports(__name__, {n: home for home, names in _HOMES.items() for n in names})
