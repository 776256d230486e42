"""Classical theorems of algebra and logic that take a prover some work, as infix formulas."""

_RING = """
forall x. add(o, x) = x
forall x. add(neg(x), x) = o
forall x y z. add(x, add(y, z)) = add(add(x, y), z)
forall x y. add(x, y) = add(y, x)
forall x y z. mul(x, add(y, z)) = add(mul(x, y), mul(x, z))
forall x y z. mul(add(x, y), z) = add(mul(x, z), mul(y, z))
"""
_ASSOCIATIVE = "forall x y z. mul(x, mul(y, z)) = mul(mul(x, y), z)\n"
_ALTERNATIVE = """
forall x y. mul(mul(x, y), y) = mul(x, mul(y, y))
forall x y. mul(mul(x, x), y) = mul(x, mul(x, y))
"""
_GROUP = """
forall x y z. m(m(x, y), z) = m(x, m(y, z))
forall x. m(e, x) = x
forall x. m(i(x), x) = e
"""
_COMMUTATOR = "forall x y. k(x, y) = m(i(x), m(i(y), m(x, y)))\n"
_LATTICE = """
forall x y. meet(x, y) = meet(y, x)
forall x y. join(x, y) = join(y, x)
forall x y z. meet(meet(x, y), z) = meet(x, meet(y, z))
forall x y z. join(join(x, y), z) = join(x, join(y, z))
forall x y. meet(x, join(x, y)) = x
forall x y. join(x, meet(x, y)) = x
"""
_ORDERED_GROUP = f"""{_GROUP}{_LATTICE}
forall x y z. m(x, join(y, z)) = join(m(x, y), m(x, z))
forall x y z. m(x, meet(y, z)) = meet(m(x, y), m(x, z))
forall x y z. m(join(y, z), x) = join(m(y, x), m(z, x))
forall x y z. m(meet(y, z), x) = meet(m(y, x), m(z, x))
"""
_SEMILATTICE = """
forall x y. add(x, y) = add(y, x)
forall x y z. add(add(x, y), z) = add(x, add(y, z))
"""
_HUNTINGTON = _SEMILATTICE + "forall x y. add(n(add(n(x), y)), n(add(n(x), n(y)))) = x\n"
_ROBBINS = _SEMILATTICE + "forall x y. n(add(n(add(x, y)), n(add(x, n(y))))) = x\n"
_IS_BOOLEAN = "|- add(n(add(a, n(b))), n(add(n(a), n(b)))) = b"
_WAJSBERG = """
forall x. i(t, x) = x
forall x y z. i(i(x, y), i(i(y, z), i(x, z))) = t
forall x y. i(i(x, y), y) = i(i(y, x), x)
forall x y. i(i(n(x), n(y)), i(y, x)) = t
"""
_DETACHMENT = "forall x y. T(i(x, y)) & T(x) -> T(y)\n"
_LUKASIEWICZ = f"""{_DETACHMENT}
forall x y z. T(i(i(x, y), i(i(y, z), i(x, z))))
forall x. T(i(i(n(x), x), x))
forall x y. T(i(x, i(n(x), y)))
"""
_MANY_VALUED = f"""{_DETACHMENT}
forall x y. T(i(x, i(y, x)))
forall x y z. T(i(i(x, y), i(i(y, z), i(x, z))))
forall x y. T(i(i(i(x, y), y), i(i(y, x), x)))
forall x y. T(i(i(n(x), n(y)), i(y, x)))
"""
_IMPLICATIONAL = _DETACHMENT + "forall x y z u. T(i(i(i(x, y), z), i(i(z, x), i(u, x))))\n"
_LOOP = """
forall x. m(e, x) = x
forall x. m(x, e) = x
forall x y. m(x, l(x, y)) = y
forall x y. l(x, m(x, y)) = y
forall x y. m(r(x, y), y) = x
forall x y. r(m(x, y), y) = x
"""
_SETS = """
forall x y. Sub(x, y) <-> (forall z. In(z, x) -> In(z, y))
forall x y. Same(x, y) <-> Sub(x, y) & Sub(y, x)
forall x y z. In(z, cup(x, y)) <-> In(z, x) | In(z, y)
forall x y z. In(z, cap(x, y)) <-> In(z, x) & In(z, y)
forall x y z. In(z, less(x, y)) <-> In(z, x) & ~In(z, y)
forall x z. In(z, power(x)) <-> Sub(z, x)
"""

THEOREMS = {
    "exponent-3-commutator": f"{_GROUP}{_COMMUTATOR}forall x. m(x, m(x, x)) = e\n"
    "|- k(k(a, b), b) = e",
    "associative-commutator": f"{_GROUP}{_COMMUTATOR}"
    "forall x y z. k(k(x, y), z) = k(x, k(y, z))\n|- m(a, k(b, c)) = m(k(b, c), a)",
    "central-commutator": f"{_GROUP}{_COMMUTATOR}"
    "forall x y z. m(x, k(y, z)) = m(k(y, z), x)\n|- k(k(a, b), c) = k(a, k(b, c))",
    "ordered-group-distributes": _ORDERED_GROUP
    + "|- meet(a, join(b, c)) = join(meet(a, b), meet(a, c))",
    "ordered-group-parts": _ORDERED_GROUP + "|- a = m(join(a, e), meet(a, e))",
    "ordered-group-inverse": _ORDERED_GROUP + "|- i(join(a, b)) = meet(i(a), i(b))",
    "ordered-group-orthogonal": _ORDERED_GROUP
    + "meet(a, b) = e; meet(a, c) = e\n|- meet(a, m(b, c)) = e",
    "median-law": _LATTICE + "forall x y z. join(meet(x, y), join(meet(y, z), meet(z, x))) = "
    "meet(join(x, y), meet(join(y, z), join(z, x)))\n"
    "|- meet(a, join(b, c)) = join(meet(a, b), meet(a, c))",
    "cancellative-lattice": _LATTICE
    + "forall x y z. meet(x, y) = meet(x, z) & join(x, y) = join(x, z) -> y = z\n"
    "join(a, c) = c\n|- join(a, meet(b, c)) = meet(join(a, b), c)",
    "huntington-idempotent": _HUNTINGTON + "|- add(a, a) = a",
    "huntington-robbins": _HUNTINGTON + "|- n(add(n(add(a, b)), n(add(a, n(b))))) = a",
    "robbins-idempotent": _ROBBINS + f"add(c, c) = c\n{_IS_BOOLEAN}",
    "robbins-zero": _ROBBINS + f"forall x. add(x, o) = x\n{_IS_BOOLEAN}",
    "alternative-flexible": _RING + _ALTERNATIVE + "|- mul(mul(a, b), a) = mul(a, mul(b, a))",
    "ring-central-squares": _RING
    + _ASSOCIATIVE
    + "forall x y. mul(add(mul(x, x), neg(x)), y) = mul(y, add(mul(x, x), neg(x)))\n"
    "|- mul(a, b) = mul(b, a)",
    "ring-cube-idempotents": _RING
    + _ASSOCIATIVE
    + "forall x. mul(x, mul(x, x)) = x\n|- mul(mul(a, a), b) = mul(b, mul(a, a))",
    "wajsberg-linear": _WAJSBERG + "|- i(i(i(a, b), i(b, a)), i(b, a)) = t",
    "wajsberg-join": _WAJSBERG + "forall x y. j(x, y) = i(i(x, y), y)\n"
    "|- j(j(a, b), c) = j(a, j(b, c))",
    "lukasiewicz-frege": _LUKASIEWICZ + "|- T(i(i(a, i(b, c)), i(i(a, b), i(a, c))))",
    "lukasiewicz-permutation": _LUKASIEWICZ + "|- T(i(i(a, i(b, c)), i(b, i(a, c))))",
    "lukasiewicz-contraposition": _LUKASIEWICZ + "|- T(i(i(a, b), i(n(b), n(a))))",
    "lukasiewicz-peirce": _LUKASIEWICZ + "|- T(i(i(i(a, b), a), a))",
    "many-valued-contraposition": _MANY_VALUED + "|- T(i(i(a, b), i(n(b), n(a))))",
    "many-valued-prefixing": _MANY_VALUED + "|- T(i(i(a, b), i(i(c, a), i(c, b))))",
    "single-axiom-syllogism": _IMPLICATIONAL + "|- T(i(i(a, b), i(i(b, c), i(a, c))))",
    "single-axiom-assertion": _IMPLICATIONAL + "|- T(i(a, i(i(a, b), b)))",
    "moufang": _LOOP + "forall x y z. m(m(x, m(y, z)), x) = m(m(x, y), m(z, x))\n"
    "|- m(m(m(a, b), c), b) = m(a, m(b, m(c, b)))",
    "extra-loop": _LOOP + "forall x y z. m(m(x, m(y, z)), y) = m(m(x, y), m(z, y))\n"
    "|- m(m(m(a, b), c), a) = m(a, m(b, m(c, a)))",
    "power-of-meet": _SETS + "|- Same(power(cap(a, b)), cap(power(a), power(b)))",
    "sets-distribute": _SETS + "|- Same(cap(a, cup(b, c)), cup(cap(a, b), cap(a, c)))",
    "sets-de-morgan": _SETS + "|- Same(less(a, cap(b, c)), cup(less(a, b), less(a, c)))",
}
