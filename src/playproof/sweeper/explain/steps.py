"""A play one short step at a time, and each step's explanation."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from playproof.base.words import listed
from playproof.sweeper.board import Position
from playproof.sweeper.clue import CountRule
from playproof.sweeper.engine.reasoner import Reasoner
from playproof.sweeper.engine.scene import Inference
from playproof.sweeper.engine.shorten import shortest
from playproof.sweeper.explain.algebra import Algebra, form_of
from playproof.sweeper.explain.explanation import Explanation, Line
from playproof.sweeper.explain.names import SPELLED_OUT, Names, letters_for
from playproof.sweeper.explain.premises import Exclusion, Premises
from playproof.sweeper.explain.supposing import (
    Link,
    Prover,
    Refutation,
    Supposition,
    TooLong,
    premises_of,
)
from playproof.sweeper.explain.words import Narrator
from playproof.sweeper.grid import IS_OPEN, Grid

_MOST_SPLITS = 60
_MOST_SPLITS_OF_A_COUNT = 1  # beyond this, counting both sides of the sum reads better
_MOST_NAMED = 40  # earlier conclusions; only a total can lean on more


def short_steps(reasoner: Reasoner, tiers: Sequence[str]) -> Iterator[Inference]:
    """Steps one at a time, each as easy and short as can be found, and applied afterwards."""
    while steps := reasoner.next_steps(tiers):
        step = steps[0] if steps[0].tier == "basic" else shortest(reasoner.scene(), steps)
        yield step
        reasoner.remove(step.removed)


def explain(step: Inference, reasoner: Reasoner, *, grid: Grid | None = None) -> Explanation:
    """A step that the reasoner is about to take. `grid` may name the tiles in another way."""
    return _Explainer(step, reasoner, grid or reasoner.puzzle.grid).explanation()


class _Explainer:
    def __init__(self, step: Inference, reasoner: Reasoner, grid: Grid) -> None:
        self._step, self._grid = step, grid
        self._scene = reasoner.scene_of(step.clues)
        self._before = self._scene.candidates
        self._left = {t: self._before[t] & ~mask for t, mask in sorted(step.removed.items())}
        self._contradiction = not all(self._left.values())
        puzzle = reasoner.puzzle
        self._given = puzzle.letters if isinstance(puzzle, Position) else {}
        # On a board, a tile is painted as soon as it is deduced. On a position, it stays covered.
        painted = puzzle.candidates if isinstance(puzzle, Position) else self._before
        widening = bytes(grid.anything if IS_OPEN[mask] else mask for mask in range(16))
        self._premises = Premises(painted.translate(widening.ljust(256)))

    def explanation(self) -> Explanation:
        if self._step.tier == "basic":
            names = Names(self._grid, {t: self._given[t] for t in self._left if t in self._given})
            cited = self._citing(self._basic_premises())
            return self._assembled(names, cited, self._one_clue(names))
        algebra = Algebra(self._step, self._scene, classic=self._grid.classic)
        proof, needed = self._proof(algebra)
        cited = self._citing(needed | algebra.premises(self._premises))
        names = Names(self._grid, letters_for(self._lettered(algebra, proof), self._given))
        single = len(self._step.clues) == 1
        text = self._one_clue(names) if single else self._several_clues(names, algebra)
        ending = "these clues clash" if self._contradiction else self._conclusion(names)
        return self._assembled(names, cited, text)._replace(
            words=self._words(proof, algebra, names, cited), sum=algebra.reading(names, ending)
        )

    def _basic_premises(self) -> set[Exclusion]:
        [(index, clue)] = self._scene.clues.items()
        if isinstance(clue.rule, CountRule):
            if self._scene.equations[0].need > 0:
                return self._premises.closed_to(clue, self._before)
            return self._premises.found_by(clue, self._before)
        removed = {} if self._contradiction else self._step.removed
        link = Link("narrows", (index,), removed, self._before)
        return premises_of(link, self._scene, self._premises)

    def _proof(
        self, algebra: Algebra
    ) -> tuple[Refutation | list[Supposition | Link] | None, set[Exclusion]]:
        """A proof by supposing, unless it is too long, and the exclusions that it relies on."""
        splits = _MOST_SPLITS_OF_A_COUNT if algebra.of_one_colour else _MOST_SPLITS
        prover = Prover(self._scene, self._premises, self._grid.anything, splits)
        with suppress(TooLong):
            if not self._contradiction:
                return prover.argument(self._step.removed)
            refutation = prover.refute(self._before)
            return refutation, refutation.premises
        scopes = (tile for clue in self._scene.clues.values() for tile in clue.scope)
        return None, set() if algebra.addends else self._premises.on(scopes, self._before)

    def _citing(self, needed: set[Exclusion]) -> bytes:
        """The candidates if only the painted tiles and these exclusions are known."""
        if not self._contradiction:  # "it is red" also rests on what the tile had lost before
            needed = needed | self._premises.on(self._left, self._before)
        cited = bytearray(self._premises.shown)
        for tile, colour in needed:
            cited[tile] &= ~(1 << colour) | self._before[tile]
        return bytes(cited)

    def _lettered(
        self, algebra: Algebra, proof: Refutation | list[Supposition | Link] | None
    ) -> set[int]:
        """The open tiles that the readings speak of, but for many that only a total bears on."""
        scene = self._scene
        tiles = {tile for equation in scene.equations for tile in equation.tiles}
        tiles |= algebra.tiles() | self._left.keys() | set(_tiles_in(proof))
        rest = {
            tile
            for tile, (index, *others) in scene.clues_on.items()
            if not others and scene.clues[index].on == "board" and index not in scene.others
        }
        if len(rest) > SPELLED_OUT:
            tiles -= rest
        return {tile for tile in tiles if IS_OPEN[self._before[tile]]}

    def _words(
        self,
        proof: Refutation | list[Supposition | Link] | None,
        algebra: Algebra,
        names: Names,
        cited: bytes,
    ) -> tuple[Line, ...]:
        narrator = Narrator(self._scene, names, cited)
        if proof is None:
            narrator.in_one_go(self._step, by_counting=algebra.of_one_colour)
        elif isinstance(proof, Refutation):
            narrator.refutation(proof)
        else:
            narrator.argument(proof)
        return tuple(narrator.lines)

    def _assembled(self, names: Names, cited: bytes, text: str) -> Explanation:
        grid, clues, shown = self._grid, self._scene.clues.values(), self._premises.shown
        tiles = {tile for clue in clues for tile in clue.scope}
        tiles.update(clue.at for clue in clues if clue.on == "tile")
        earlier = {tile: cited[tile] for tile in sorted(tiles) if cited[tile] != shown[tile]}
        if earlier:
            facts = Names(grid, {**self._given, **names.letters})
            text = f"we know that {facts.verdicts(shown, earlier, most=_MOST_NAMED)}; {text}"
        return Explanation(
            self._step.tier,
            text,
            tuple(clues),
            {grid.cell(tile): grid.names(mask) for tile, mask in self._left.items()},
            {grid.cell(tile): name for tile, name in names.letters.items()},
            {tile: self._before[tile] for tile in tiles},
            {grid.cell(tile): grid.names(grid.anything & ~mask) for tile, mask in earlier.items()},
        )

    def _conclusion(self, names: Names) -> str:
        return names.verdicts(self._before, self._left)

    def _one_clue(self, names: Names) -> str:
        [clue] = self._scene.clues.values()
        fact = clue.rule.describe(clue, self._grid)
        if self._contradiction:
            return f"{fact}, which cannot be satisfied"
        if self._scene.equations and self._scene.equations[0].need:
            fact += " and has only just enough room"
        elif self._scene.equations and clue.number:
            fact += ", already found"
        elif len(clue.partners) > 1 and self._step.tier != "basic":
            fact += ", wherever that partner is"
        return f"{fact}, so {self._conclusion(names)}"

    def _several_clues(self, names: Names, algebra: Algebra) -> str:
        scene = self._scene
        written = {equation.clue: form_of(equation).text(names) for equation in scene.equations}
        facts = listed(
            written.get(index) or clue.rule.describe(clue, self._grid)
            for index, clue in scene.clues.items()
        )
        if self._contradiction:
            return f"{facts}, which cannot all be satisfied"
        if self._step.tier == "complete":
            return f"{facts}; in every case that fits, {self._conclusion(names)}"
        # The sum of two equations is only a glance away.
        if algebra.of_one_colour and (len(scene.clues) > 2 or self._step.tier == "rounding"):
            facts += f" combine to {algebra.total_text(names)}"
        return f"{facts}, so {self._conclusion(names)}"


def _tiles_in(proof: Refutation | Sequence[Supposition | Link] | None) -> Iterator[int]:
    parts: Sequence[Supposition | Link]
    parts = [*proof.links, *proof.cases] if isinstance(proof, Refutation) else proof or ()
    for part in parts:
        if isinstance(part, Link):
            yield from part.removed
        else:
            yield part.tile
            yield from _tiles_in(part.refutation)
