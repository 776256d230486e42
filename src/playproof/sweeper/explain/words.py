"""A step's reading in words: "Suppose C is safe. Then the 2 at (1,2) needs all its room..."."""

from collections.abc import Iterable, Sequence

from playproof.base.words import listed
from playproof.sweeper.clue import Clue
from playproof.sweeper.engine.scene import Equation, Inference, Masks, Scene
from playproof.sweeper.explain.explanation import Line, LineKind, capitalised
from playproof.sweeper.explain.names import Names
from playproof.sweeper.explain.supposing import Link, Refutation, Supposition, rivalry
from playproof.sweeper.kernel.rules.symmetry import mirrored
from playproof.sweeper.kernel.sums import Inequality
from playproof.sweeper.rules.counts import tiles_of


class Narrator:
    """Writes `lines`. It starts from what the step cites, so it can lean on nothing else."""

    def __init__(self, scene: Scene, names: Names, cited: bytes) -> None:
        self._scene = scene
        self._names = names
        self._grid = names.grid
        self._places = {index: place for place, index in enumerate(scene.clues)}
        self._known = bytearray(cited)
        self._depth = 0
        self.lines: list[Line] = []

    def _say(self, kind: LineKind, text: str, clues: Iterable[int], left: Masks) -> None:
        grid, places = self._grid, tuple(self._places[index] for index in clues)
        colours = {grid.cell(tile): grid.names(mask) for tile, mask in sorted(left.items())}
        self.lines.append(Line(self._depth, kind, f"{capitalised(text)}.", places, colours))
        for tile, mask in left.items():
            self._known[tile] = mask

    def _after(self, removed: Masks) -> tuple[str, Masks]:
        left = {tile: self._known[tile] & ~mask for tile, mask in removed.items()}
        return self._names.verdicts(self._known, left), left

    def _is(self, tile: int, mask: int) -> str:
        return f"{self._names.tile(tile)} is {self._grid.phrase(mask)}"

    def argument(self, parts: Sequence[Supposition | Link]) -> None:
        for part in parts:
            if isinstance(part, Link):
                self._link(part)
                continue
            self._suppose("suppose", f"suppose {self._is(part.tile, part.mask)}", part)
            verdict, left = self._after(dict.fromkeys((part.tile, *part.twins), part.mask))
            if part.twins:
                verdict = f"the same goes for {self._names.tiles(part.twins)}. So {verdict}"
            self._say("so", verdict if part.twins else f"so {verdict}", (), left)

    def _suppose(self, kind: LineKind, text: str, supposition: Supposition) -> None:
        outside = self._known.copy()
        self._say(kind, text, (), {supposition.tile: supposition.mask})
        self._depth += 1
        self.refutation(supposition.refutation)
        self._depth -= 1
        self._known = outside

    def refutation(self, refutation: Refutation) -> None:
        for link in refutation.links:
            self._link(link)
        for number, case in enumerate(refutation.cases, 1):
            text = f"case {number} of {len(refutation.cases)}: {self._is(case.tile, case.mask)}"
            self._suppose("case", text, case)

    def _link(self, link: Link) -> None:
        clue = self._scene.clues[link.clues[0]]
        if not link.removed:
            self._say("clash", f"but then {self._clash(link, clue)}", link.clues, {})
            return
        if link.kind == "full":
            reason = f"{self._names.count(clue)} is full"
        elif link.kind == "tight":
            reason = f"{self._names.count(clue)} needs all its room"
        else:
            reason = clue.rule.describe(clue, self._grid)
        verdict, left = self._after(link.removed)
        opening = "now" if link.kind == "narrows" or not self._depth else "then"
        self._say("then", f"{opening} {reason}, so {verdict}", link.clues, left)

    def _clash(self, link: Link, clue: Clue) -> str:
        if link.kind == "rivals":
            return self._rivals(link)
        if link.kind == "broken":
            if clue.partners:
                return self._no_partner(clue)
            return f"it cannot be that {clue.rule.describe(clue, self._grid)}"
        amount = tiles_of(clue.number or 0, clue.colour or 0, self._grid)
        if link.kind == "short":
            return f"{self._names.count(clue)} has no room for {amount}"
        plural = tiles_of(2, clue.colour or 0, self._grid).removeprefix("2 ")
        return f"{self._names.count(clue)} has too many {plural}"

    def _no_partner(self, arrow: Clue) -> str:
        name, masks, reasons = self._names.tile, arrow.within(self._known), []
        for partner in arrow.partners:
            a, b = next((a, b) for a, b in mirrored(partner) if not masks[a] & masks[b])
            differing = f"{name(arrow.scope[a])} cannot match {name(arrow.scope[b])}"
            reasons.append(f"if it is {name(arrow.scope[partner])}, {differing}")
        arrow_name = f"the {arrow.rule.label(arrow, self._grid)} at {self._grid.name(arrow.at)}"
        return f"{arrow_name} can have no partner: {'; '.join(reasons)}"

    def _rivals(self, link: Link) -> str:
        clues, grid = self._scene.clues, self._grid
        first, second = (Equation.of(index, clues[index], link.before) for index in link.clues)
        one, other = (self._names.count(clues[index]) for index in link.clues)
        found = rivalry(first, second, link.before)
        assert found is not None
        kind, tiles = found
        where, need = self._names.tiles(tiles), first.need + second.need
        if kind == "shared":
            least = tiles_of(first.need - len(first.tiles) + len(tiles), first.colour, grid)
            return f"{one} needs {least} among {where}, where {other} allows only {second.need}"
        if kind == "crowded":
            return f"{one} and {other} need {need} more tiles, and only {where} are left"
        either = grid.phrase(1 << first.colour | 1 << second.colour)
        return f"{where} are each {either}, and {one} and {other} take only {need} more"

    def in_one_go(self, step: Inference, *, by_counting: bool) -> None:
        """For a step whose cases are too many to read."""
        totals = self._both_sides(step) if by_counting else []
        contradiction = any(m == self._scene.candidates[t] for t, m in step.removed.items())
        tile, mask = min(step.removed.items())
        outside, supposed = self._known.copy(), bytearray(self._scene.candidates)
        if not contradiction:
            self._say("suppose", f"suppose {self._is(tile, mask)}", (), {tile: mask})
            self._depth, supposed[tile] = 1, mask
        if by_counting:
            clash = f", however the other tiles fall, {self._imbalance(step, supposed, totals)}"
        elif step.terms:
            clash = " the sum of these clues has no room"
        else:
            clash = " every case ends in a clash. They are too many to list, but not to certify"
        self._say("clash", f"but then{clash}", step.clues, {})
        self._depth, self._known = 0, outside
        if not contradiction:
            verdict, left = self._after(step.removed)
            alike = "the other tiles go the same way. So" if len(left) > 1 else "so"
            self._say("so", f"{alike} {verdict}", (), left)

    def _both_sides(self, step: Inference) -> list[int]:
        """Tell a sum of counts as the clues that it adds and those that it takes away."""
        needs = {equation.clue: equation.need for equation in self._scene.equations}
        totals = []
        for sign in (1, -1):
            group = {term.clue: abs(term.times) for term in step.terms if term.times * sign > 0}
            if group:
                totals.append(sum(times * needs[index] for index, times in group.items()))
                clues = listed(self._counted(index, times) for index, times in group.items())
                amount = tiles_of(totals[-1], self._scene.equations[0].colour, self._grid)
                verb = "still needs" if len(group) == 1 else "still need, between them,"
                self._say("then", f"{clues} {verb} {amount}", group, {})
        return totals

    def _imbalance(self, step: Inference, supposed: bytearray, totals: list[int]) -> str:
        terms = ((self._scene.clues[term.clue], term) for term in step.terms)
        excess = -Inequality(terms, supposed).slack
        if len(totals) == 2:
            lead = _at_least(totals[0] - totals[1] + excess)
            return f"the first of these gets {lead} the second"
        if step.terms[0].times > 0:
            return f"they get at least {totals[0] + excess}"
        return f"they get at most {totals[0] - excess}"

    def _counted(self, index: int, times: int) -> str:
        name = self._names.count(self._scene.clues[index])
        if times == 1:
            return name
        return f"{name} (counted {'twice' if times == 2 else f'{times} times'})"


def _at_least(lead: int) -> str:
    if lead == 0:
        return "at least as many as"
    return f"at least {lead} more than" if lead > 0 else f"at most {-lead} fewer than"
