"""The check of a proof by counts.

The proof gives linear inequalities and boxes of the program's net. The inequalities hold at the
start, and no transition raises their sums. The start is in no box, and a box can be entered only
from another, or from where an inequality fails. Every state that matches lies in such a place.
"""

from playproof.base.clock import check_time
from playproof.base.errors import InvalidCertificate
from playproof.base.stored import Field
from playproof.ceptre.kernel.boxes import Box, Counts, Inequality, holds_marking
from playproof.ceptre.kernel.net import Net
from playproof.ceptre.kernel.places import MAX_VALUES, Abstraction
from playproof.ceptre.kernel.problem import Problem
from playproof.ceptre.kernel.program import Query
from playproof.ceptre.kernel.signature import Signature
from playproof.ceptre.kernel.terms import Fact


def check_counts(net: Net, counts: Counts, pattern: Query, signature: Signature) -> None:
    """Raises InvalidCertificate unless the counts show that no reachable state matches."""
    for number, inequality in enumerate(counts.inequalities, 1):
        check_time()
        if inequality.of(net.start) > inequality.bound:
            raise InvalidCertificate(f"inequality {number} fails at the start")
        if raising := net.transitions.raising(inequality):
            raise InvalidCertificate(f"inequality {number} is not kept by `{raising.rule.name}`")
    for number, box in enumerate(counts.boxes, 1):
        if holds_marking(box, net.start):
            raise InvalidCertificate(f"box {number} holds the start")
        for transition, before in net.transitions.into(box):
            check_time()
            if not counts.rules_out(before):
                raise InvalidCertificate(f"box {number} can be entered by `{transition.rule.name}`")
    for box in net.boxes(pattern):
        check_time()
        if not counts.rules_out(box):
            facts = ", ".join(map(signature.show_fact, box.least))
            raise InvalidCertificate(f"nothing rules out a state with {{{facts}}}")


def check_stored_counts(problem: Problem, pattern: Query, proof: Field) -> None:
    """The same for a certificate's proof. Reading it needs no trust, as it is then checked."""
    signature = problem.program.signature
    net = Net(problem, _read_abstraction(proof))
    places = {signature.show_fact(place): place for place in net.places}

    def read(stored: Field) -> dict[Fact, int]:
        counts = {name: count.integer() for name, count in stored.members().items()}
        return {places[name]: count for name, count in counts.items() if name in places}

    # A name that is no place counts no fact, so a box that needs one is empty.
    boxes = [b for b in proof["boxes"].items() if b["least"].members().keys() <= places.keys()]
    stored = proof["inequalities"].items()
    inequalities = [Inequality(read(each["weights"]), each["bound"].integer()) for each in stored]
    counts = Counts(inequalities, [Box(read(box["least"]), read(box["most"])) for box in boxes])
    check_counts(net, counts, pattern, signature)


def _read_abstraction(proof: Field) -> Abstraction:
    """A proof names a `slice`, or only the `numbers` that it keeps, or neither."""
    stored = proof.get("slice") or proof.get("numbers")
    if stored is None:
        return Abstraction()
    predicates = frozenset(stored["predicates"].texts()) if proof.get("slice") else None
    pairs = (item.items(2) for item in stored["arguments"].items())
    arguments = frozenset((name.text(), index.integer()) for name, index in pairs)
    if not 0 <= stored["largest"].integer() <= MAX_VALUES:
        raise stored["largest"].error(f"must be from 0 to {MAX_VALUES:,}")
    return Abstraction(predicates, arguments, stored["largest"].integer())
