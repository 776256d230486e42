from functools import reduce
from itertools import product
from operator import and_, or_, xor

import pytest

from playproof import sweeper
from playproof.base.errors import PlayproofError
from playproof.play.chance import Chance
from playproof.verify import verify

GATES = {"AND": and_, "OR": or_, "XOR": xor, "NAND": and_, "NOR": or_, "XNOR": xor, "NOT": or_}


def random_circuit(seed):
    chance, names, gates = Chance(seed), ["a", "b", "c"], {}
    for name in "defg":
        kind = chance.choice(list(GATES))
        gates[name] = kind, [chance.choice(names) for _ in range(1 if kind == "NOT" else 2)]
        names.append(name)
    return gates, ["g", chance.choice(names)]


def satisfied(gates, outputs, inputs):
    values = dict(zip("abc", inputs, strict=True))
    for name, (kind, operands) in gates.items():
        values[name] = reduce(GATES[kind], map(values.get, operands)) ^ (
            "N" in kind[:2] and kind != "AND"
        )
    return all(values[name] for name in outputs)


@pytest.mark.parametrize("seed", range(12))
def test_the_solutions_are_exactly_the_satisfying_inputs(seed):
    gates, outputs = random_circuit(seed)
    lines = [f"INPUT({name})" for name in "abc"] + [f"OUTPUT({name})" for name in outputs]
    lines += [f"{name} = {kind}({', '.join(ins)})" for name, (kind, ins) in reversed(gates.items())]
    reduction = sweeper.compile_circuit("\n".join(lines))
    position = reduction.position
    for inputs in product((0, 1), repeat=3):
        known = bytearray(position.candidates)
        for cell, value in zip(reduction.inputs.values(), inputs, strict=True):
            known[position.grid.tile(cell)] = 1 << value
        found = sweeper.solve(position.painted_as(bytes(known)))
        assert found.contradictory != satisfied(gates, outputs, inputs)
    if model := reduction.satisfy():
        assert satisfied(gates, outputs, model.values())


def test_an_unsatisfiable_circuit_has_a_checked_contradiction():
    reduction = sweeper.compile_circuit("INPUT(a)\nOUTPUT(y)\ny = XOR(a, a)")
    assert reduction.satisfy() is None
    assert verify(sweeper.solve(reduction.position).certificate()).claim.endswith("no solution")
    assert b"." not in sweeper.dumps(reduction.position, to="plain")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("INPUT(a)", "no OUTPUT"),
        ("OUTPUT(y)\ny = NOT(y)", "2:1: error: `y` depends on itself"),
        ("OUTPUT(y)\ny = NOT(a)", "`a` is not defined"),
        ("INPUT(a)\nOUTPUT(y)\ny = DFF(a)", "no gate `DFF`"),
        ("INPUT(a)\nINPUT(a)", "defined twice"),
    ],
)
def test_a_bad_circuit_is_refused(text, message):
    with pytest.raises(PlayproofError, match=message):
        sweeper.compile_circuit(text)
