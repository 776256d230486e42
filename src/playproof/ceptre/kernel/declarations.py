"""The first pass over a program: its types, constructors, predicates and numbers."""

from collections.abc import Sequence

from playproof.base.clock import check_time
from playproof.ceptre.kernel.sensing import is_sensor
from playproof.ceptre.kernel.signature import STRING, Declaration, Kind, NumberType, Signature
from playproof.ceptre.kernel.syntax import Node
from playproof.ceptre.kernel.typecheck import Typer

# `sense` and `action` are classes only in a program that has no type of that name.
_CLASSES: dict[str, Kind] = {"sense": "sense", "action": "action", "act": "action"}
_RESERVED: dict[str, Kind] = {"type": "type", "pred": "pred", "bwd": "bwd"}
_BUILTINS = ("NAT", "NAT_ZERO", "NAT_SUCC", "INT")


def declare_all(items: Sequence[Node], typer: Typer) -> list[Node]:
    """Fill the signature. Returns the items that are not declarations."""
    pairs = (item.children for item in items if item.kind == ":")
    types = {name.text for name, kind in pairs if kind.text == "type"}
    rest = []
    builtins: dict[str, Node] = {}
    for item in items:
        check_time()
        if item.kind == "directive" and item.text == "#builtin":
            _builtin(item, builtins, typer, types)
        elif kind := _class(item, typer.signature, types):
            _declare(item, kind, typer, types)
        else:
            rest.append(item)
    _find_numbers(typer, builtins)
    signature = typer.signature
    for name, declaration in signature.predicates.items():
        if declaration.kind == "sense":  # a reading may hold any string
            signature.open_types.update(signature.types.keys() & {STRING})
        elif is_sensor(signature, name):  # and at the reference's sensors, any line at all
            signature.open_types.update(signature.types)
    return rest


def _class(item: Node, signature: Signature, types: set[str]) -> Kind | None:
    if item.kind != ":" or item.children[1].kind not in ("name", "pred"):
        return None
    left, word = item.children[0], item.children[1].text
    if word in _RESERVED:
        return _RESERVED[word]
    if word in signature.predicates and word not in signature.types and left.kind == "name":
        return None  # a named clause without a body
    return _CLASSES[word] if word in _CLASSES and word not in types else "constructor"


def _declare(item: Node, kind: Kind, typer: Typer, types: set[str]) -> None:
    report, signature = typer.report, typer.signature
    (name, nodes), result = item.children[0].split(), item.children[1]
    if name.kind != "name" or any(node.kind != "name" for node in nodes):
        report.error(item.children[0], "bad declaration")
        report.faulty_names.update(part.text for part in (*name.flatten(","), *name.children))
        return
    if kind == "type" and nodes:
        report.error(nodes[0], "type with arguments")
    used = [*nodes, result] if kind == "constructor" else nodes
    for node in used:
        if node.text in types and node.text not in signature.types:
            report.error(node, "type used early")
        elif node.text != STRING and not typer.find(node, signature.types, "type"):
            report.faulty_names.add(name.text)  # it may have been meant for a predicate
    if kind in ("type", "constructor"):
        earlier = signature.types.get(name.text) or signature.constructors.get(name.text)
    else:
        earlier = signature.predicates.get(name.text)
    if earlier:
        report.error(name, "declared twice", first=earlier.at)
    elif name.text == "qui" and kind not in ("type", "constructor"):
        report.error(name, "qui declared")
    else:
        # A faulty type becomes the empty one, which agrees with every use.
        names = [n.text if n.text in types or n.text == STRING else "" for n in used]
        outcome = names.pop() if kind == "constructor" else ""
        signature.declare(Declaration(name.text, kind, tuple(names), outcome, name.at))


def _builtin(item: Node, known: dict[str, Node], typer: Typer, types: set[str]) -> None:
    report, signature = typer.report, typer.signature
    if len(item.children) != 2 or item.children[0].text not in _BUILTINS:
        report.error(item, "bad builtin")
        return
    role, name = item.children
    if role.text in known:
        report.error(role, "builtin twice", first=known[role.text].text)
    elif role.text in ("NAT", "INT"):
        if role.text == "INT" and name.kind == "name" and name.text not in types:
            types.add(name.text)  # it has no constructors, so this line can be all there is of it
            _declare(item._replace(children=(name, name)), "type", typer, types)
        if typer.find(name, signature.types, "type"):
            known[role.text] = name
    elif "NAT" not in known:
        report.error(role, "builtin before NAT")
    elif found := typer.find(name, signature.constructors, "constructor"):
        nat = known["NAT"].text
        arguments = (nat,) if role.text == "NAT_SUCC" else ()
        if (found.arguments, found.result) != (arguments, nat):
            report.error(name, "builtin of wrong type", role=role.text, types=(*arguments, nat))
        known[role.text] = name


def _find_numbers(typer: Typer, builtins: dict[str, Node]) -> None:
    signature, names = typer.signature, {role: node.text for role, node in builtins.items()}
    if "NAT" in names:
        zero, successor = names.get("NAT_ZERO"), names.get("NAT_SUCC")
        closed = all(m.name in (zero, successor) for m in signature.members(names["NAT"]))
        signature.numbers[names["NAT"]] = NumberType(zero, successor, True, closed)
    if "INT" in names:
        if signature.members(names["INT"]) or names["INT"] in signature.numbers:
            typer.report.error(builtins["INT"], "INT with other values")
        signature.numbers[names["INT"]] = NumberType(None, None, True, signed=True)
    for kind in signature.types:
        members = sorted(signature.members(kind), key=lambda member: member.arguments)
        if kind not in signature.numbers and [m.arguments for m in members] == [(), (kind,)]:
            signature.numbers[kind] = NumberType(members[0].name, members[1].name, False)
