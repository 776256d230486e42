"""Counts: of a tile's neighbours, of a line, and of the whole board."""

from playproof.sweeper.kernel.constraint import Count


class Neighbours(Count):
    name = "number"
    on = "tile"


class LineCount(Count):
    name = "count"


class Total(Count):
    name = "total"
    on = "board"
