"""The module for browsers and game engines, driven only by its exports and its description."""

import json
from collections import Counter
from pathlib import Path

import pytest
import wasmtime

from playproof.base.errors import InputError
from playproof.ceptre import load, parse
from playproof.ceptre.engine.wasm.portable import compile_portable
from playproof.ceptre.frontend.files import example_names
from playproof.ceptre.kernel import players
from playproof.ceptre.kernel.moves import label_of

GAMES = Path(__file__).parent / "games"
ANYONE, NO_GOAL = -2, -1


class Game:
    def __init__(self, world, **options):
        binary, description, _ = compile_portable(world.setting, **options)
        self.about = json.loads(json.dumps(description))
        self.where = self.about["memory"]
        self._store = wasmtime.Store()
        module = wasmtime.Module(self._store.engine, binary)
        assert module.imports == []
        assert len(binary) < 200_000
        self._exports = wasmtime.Instance(self._store, module, []).exports(self._store)

    def __getattr__(self, name):
        return lambda *arguments: self._exports[name](self._store, *arguments)

    def rows(self, start, count, width):
        data = self._exports["memory"].read(self._store, 8 * start, 8 * (start + count * width))
        words = memoryview(data).cast("q").tolist() if data else []
        return [words[first : first + width] for first in range(0, len(words), width)]

    def save(self):
        start = 8 * self.where["state"]
        return self._exports["memory"].read(
            self._store, start, start + 8 * self.where["state_words"]
        )

    def restore(self, saved):
        self._exports["memory"].write(self._store, saved, 8 * self.where["state"])

    def show(self, code, kind):
        about = self.about["types"][kind]
        if about.get("decimal"):
            return str(code)
        if "constructors" not in about:
            return f"({about['successor']} " * code + about["zero"] + ")" * code
        member = [each for each in about["constructors"] if each["first"] <= code][-1]
        place, parts = code - member["first"], []
        for field in reversed(member["fields"]):
            place, digit = divmod(place, field["size"])
            parts.insert(0, self.show(digit + field["low"], field["type"]))
        return f"({member['name']} {' '.join(parts)})" if parts else member["name"]

    def moves(self):
        found = []
        for number, weight, owner, _, _, *codes in self.rows(
            self.where["moves"], self.list(), self.where["move_words"]
        ):
            rule = self.about["rules"][number]
            shown = zip(codes, rule["values"][: rule["shown"]], strict=False)
            words = [rule["name"], *(self.show(code, value["type"]) for code, value in shown)]
            found.append((" ".join(words), weight, None if owner < 0 else owner))
        return found

    def state(self):
        found = []
        for number, copies, *codes in self.rows(
            self.where["heap"], self.facts(), self.where["fact_words"]
        ):
            about = self.about["predicates"][number]
            persistent = about["persistent"]
            persistent = codes[len(about["types"])] if persistent is None else persistent
            name = "!" + about["name"] if persistent else about["name"]
            found += [" ".join([name, *map(self.show, codes, about["types"])])] * copies
        return sorted(found)


def play_beside_the_kernel(world, seed):
    game, position, setting = Game(world), world.setting.start(), world.setting
    signature = setting.program.signature
    game.reset(seed)
    for _ in range(25):
        assert game.state() == signature.show_facts(position.facts)
        assert game.about["stages"][game.stage()] == position.stage
        moves, listed, weights = position.moves(), game.moves(), Counter()
        for label, weight, owner in listed:
            weights[label, owner] += weight
        for move in moves:
            label = label_of(move.rule, move.values, signature)
            weights[label, players.owner(setting, move)] -= move.weight
        assert not any(weights.values())
        if not moves:
            assert game.draw(ANYONE) == -1
            break
        index = game.draw(ANYONE)
        assert game.apply(index) >= 0
        assert game.apply(index) == -1, "a list serves only once"
        for move in moves:
            after = position.copy()
            after.fire(move)
            is_named = label_of(move.rule, move.values, signature) == listed[index][0]
            if is_named and signature.show_facts(after.facts) == game.state():
                position = after
                break
    game.pay()
    paid = game.rows(game.where["payoffs"], 1, len(game.about["players"]))
    assert paid == [list(players.payoffs(position))]
    assert game.broken() == -1


@pytest.mark.parametrize("name", example_names())
def test_each_example_plays_as_the_kernel_does(name):
    play_beside_the_kernel(load(name), 1)


def test_each_shared_game_plays_as_the_kernel_does(shared):
    for path in sorted((shared / "data/games").glob("*.cep")):
        play_beside_the_kernel(load(path), 2)


def test_search_finds_the_winning_move_and_leaves_the_state_alone():
    game = Game(load(GAMES / "nim.cep"))
    game.reset(1)
    before = game.state()
    index = game.search(200_000, 1000, 0, NO_GOAL, 0)
    assert game.moves()[index][0].endswith("a 3 2")
    assert (game.state(), game.steps()) == (before, 0)


def test_a_restored_state_plays_on_alike():
    game = Game(load(GAMES / "pig.cep"))
    game.reset(7)
    game.play(20)
    saved = game.save()
    game.play(50)
    first = game.state()
    game.reset(8)
    game.restore(saved)
    game.play(50)
    assert (game.state(), game.steps()) == (first, 70)


SMALL = """nat : type. #builtin NAT nat.  n nat : pred.  bell nat : pred.  rung nat : pred.
stage s = {
  double : n N -o n (2 * N).
  ring : $n _ -o every { bell B -o rung B }.
}
#interactive s.  strategy quiet = { ~ring. }
#trace _ s {n 1, bell 4, bell 4, bell 7}."""


def test_a_passed_bound_is_reported():
    game = Game(parse(SMALL))
    game.reset(1)
    with pytest.raises(wasmtime.Trap):
        game.play(1000)
    assert game.about["faults"][game.fault() - 1].startswith("a number left the range")


def test_every_quiesce_and_strategies_can_be_followed():
    world = parse(SMALL)
    game = Game(world, restrictions=[world.setting.program.strategies["quiet"]])
    game.reset(1)
    for _ in range(20):
        game.list()
        game.restrict(0)
        assert game.draw(0) == 0
    assert game.moves()[1][0] == "ring 1"
    events = game.rows(game.where["events"], game.apply(1), game.where["event_words"])
    assert events == [[0, 2, 4], [0, 1, 7]]
    assert (game.quiesce(), game.phase(), game.quiesce(), game.list()) == (1, 1, 0, 0)


def test_a_program_that_does_not_compile_gets_the_construct_and_its_position():
    world = parse("a : pred.\nkey : sense.\nstage s = { r : a * key -o a. }\n#trace _ s {a}.")
    with pytest.raises(InputError, match=r"3:21: error: .* cannot hold the sensor `key`"):
        compile_portable(world.setting)
