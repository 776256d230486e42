"""A step's reading as a sum of clues: "A+B=1 and A+B+C=2, so C is a mine"."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from playproof.sweeper.engine.scene import Equation, Inference, Scene
from playproof.sweeper.explain.explanation import Addend, Sum
from playproof.sweeper.explain.names import Names
from playproof.sweeper.explain.premises import Exclusion, Premises
from playproof.sweeper.grid import IS_OPEN, MEMBERS, MINE, SAFE
from playproof.sweeper.kernel.sums import Term

#: A weight for each of some (tile, colour) pairs.
Weights = Mapping[tuple[int, int], int]


class Form(NamedTuple):
    """Over the open tiles, the weights of their colours add up to `right`, or to at most that."""

    weights: Weights
    right: int
    exact: bool

    def times(self, factor: int) -> "Form":
        weights = {pair: factor * weight for pair, weight in self.weights.items()}
        return Form(weights, factor * self.right, self.exact)

    def text(self, names: Names) -> str:
        """Such as `A+2B=2`, or `red(A+B)-blue(C)≤1`. A tile with no letter is of the `rest`."""
        by_colour: dict[int, dict[str, int]] = defaultdict(dict)
        for (tile, colour), weight in sorted(self.weights.items()):
            if weight:
                by_colour[colour][names.letters.get(tile, "rest")] = weight
        parts = []
        for colour, named in sorted(by_colour.items()):
            if names.grid.classic and colour == MINE:
                parts.append(_signed(named))
            elif max(named.values()) < 0:
                negated = {name: -weight for name, weight in named.items()}
                parts.append(f"-{names.grid.palette[colour]}({_signed(negated)[1:]})")
            else:
                parts.append(f"+{names.grid.palette[colour]}({_signed(named)[1:]})")
        left = "".join(sorted(parts, key=lambda part: part[0] == "-")).removeprefix("+") or "0"
        return f"{left}{'=' if self.exact else '≤'}{self.right}"


def _signed(named: Mapping[str, int]) -> str:
    """The terms, each with its sign, and the positive ones first."""
    ordered = sorted(named.items(), key=lambda item: (item[1] < 0, len(item[0]), item[0]))
    return "".join(f"{'-' if w < 0 else '+'}{'' if abs(w) == 1 else abs(w)}{n}" for n, w in ordered)


def form_of(equation: Equation) -> Form:
    return Form({(tile, equation.colour): 1 for tile in equation.tiles}, equation.need, True)


def _added(forms: Iterable[Form]) -> Form:
    weights: dict[tuple[int, int], int] = defaultdict(int)
    right, exact = 0, True
    for form in forms:
        right, exact = right + form.right, exact and form.exact
        for pair, weight in form.weights.items():
            weights[pair] += weight
    return Form({pair: weight for pair, weight in weights.items() if weight}, right, exact)


class Algebra:
    """The sum behind a step. `addends` is empty if no sum gives the step."""

    def __init__(self, step: Inference, scene: Scene, *, classic: bool) -> None:
        self._step, self._scene, self._classic = step, scene, classic
        self._equations = {equation.clue: equation for equation in scene.equations}
        self._by_parity = False
        terms = sorted(step.terms or self._other_terms())
        self.addends = [(term.clue, term.times or 1, self._form(term)) for term in terms]
        self.total = _added(form.times(times) for _, times, form in self.addends)
        # An equation reads best with a positive right side.
        leaning = self.total.right or sum(self.total.weights.values())
        self._sign = -1 if self.total.exact and leaning < 0 else 1

    def _other_terms(self) -> list[Term]:
        """For steps that were not found as sums: an arrow's, and those that parity gives."""
        step, scene = self._step, self._scene
        if step.tier != "complete":
            removed = [(t, c, 1) for t, mask in step.removed.items() for c in MEMBERS[mask]]
            return [Term(step.clues[0], weights=tuple(removed))]
        total = _added(map(form_of, scene.equations))
        odd = [pair for pair, weight in total.weights.items() if weight % 2]
        if scene.others or len(odd) != 1:
            return []
        [(tile, colour)] = odd
        ruled_out = ~(1 << colour) if total.right % 2 else 1 << colour
        self._by_parity = step.removed.keys() == {tile} and not step.removed[tile] & ~ruled_out
        return [Term(index, 1) for index in scene.clues] if self._by_parity else []

    def _form(self, term: Term) -> Form:
        if term.times:
            return form_of(self._equations[term.clue])
        clue, candidates = self._scene.clues[term.clue], self._scene.candidates
        given: dict[tuple[int, int], int] = defaultdict(int)
        for tile, colour, weight in term.weights:
            given[tile, colour] += weight
        weights: dict[tuple[int, int], int] = {}
        for tile in self._scene.tiles_of[term.clue]:
            own = {colour: given[tile, colour] for colour in MEMBERS[candidates[tile]]}
            # A tile has just one colour, so taking the same from each only moves the right side.
            floor = own[SAFE] if self._classic else min(own.values())
            weights |= {(tile, c): weight - floor for c, weight in own.items() if weight != floor}
        most = _heaviest(self._scene, term.clue, weights, clue.within(candidates))
        return Form(weights, -1 - sum(map(abs, weights.values())) if most is None else most, False)

    @property
    def of_one_colour(self) -> bool:
        """Whether the sum is of counts alone, and they all count one colour."""
        colours = {equation.colour for equation in self._scene.equations}
        return bool(self._step.terms) and not self._scene.others and len(colours) == 1

    def tiles(self) -> set[int]:
        return {tile for _, _, form in self.addends for tile, _ in form.weights}

    def premises(self, premises: Premises) -> set[Exclusion]:
        """The exclusions behind each addend, and behind the least that the total can be."""
        scene, candidates, needed = self._scene, self._scene.candidates, set()
        for index in self._equations:
            needed |= premises.of_equation(scene.clues[index], candidates)
        for index, _, form in self.addends:
            if not form.exact:

                def enough(masks: bytes, index: int = index, form: Form = form) -> bool:
                    most = _heaviest(scene, index, form.weights, masks)
                    return most is None or most <= form.right

                needed |= premises.pruned(scene.clues[index], candidates, enough)
        for tile, colour in premises.on({tile for tile, _ in self.total.weights}, candidates):
            if self.total.weights.get((tile, colour), 0) < self._lightest(tile):
                needed.add((tile, colour))
        return needed

    def _lightest(self, tile: int) -> int:
        colours = MEMBERS[self._scene.candidates[tile]]
        return min(self.total.weights.get((tile, colour), 0) for colour in colours)

    def total_text(self, names: Names) -> str:
        return self.total.times(self._sign).text(names)

    def reading(self, names: Names, conclusion: str) -> Sum | None:
        if not self.addends:
            return None
        places, addends = list(self._scene.clues), []
        for index, times, form in self.addends:
            clue, text = self._scene.clues[index], form.text(names)
            source = names.count(clue) if form.exact else clue.rule.describe(clue, names.grid)
            text += f", by {source}" if form.exact else f", as {source}"
            addends.append(Addend(places.index(index), self._sign * times, text))
        addends.sort(key=lambda addend: addend.times < 0)
        return Sum(tuple(addends), self.total_text(names), f"{self._why()}{conclusion}.")

    def _why(self) -> str:
        if self._by_parity:
            return "Every other term on the left is even, so "
        if len(self.total.weights) <= 1:
            return "So "
        tiles = {tile for tile, _ in self.total.weights}
        least = sum(self._lightest(t) for t in tiles if IS_OPEN[self._scene.candidates[t]])
        bound = f"at least {least}" if self._sign > 0 else f"at most {-least}"
        spare = self.total.right - least
        if spare < 0:
            return f"The left side is {bound}, so "
        return f"The left side is {bound}, which leaves {spare or 'nothing'} to spare, so "


def _heaviest(scene: Scene, index: int, weights: Weights, masks: bytes) -> int | None:
    """The most that a solution of a clue weighs, within these candidates for its scope."""
    clue = scene.clues[index]
    by_place = {(clue.scope.index(tile), colour): w for (tile, colour), w in weights.items()}
    return clue.rule.diagram(clue, masks).heaviest(by_place)
