"""The first pass over a program: its types, constructors, predicates and numbers."""

from collections.abc import Sequence

from playproof.base.source import did_you_mean
from playproof.ceptre.kernel.sensing import is_sensor
from playproof.ceptre.kernel.signature import STRING, Declaration, Kind, Natural
from playproof.ceptre.kernel.syntax import Node
from playproof.ceptre.kernel.typecheck import Typer

# `sense` and `action` are classes only in a program that has no type of that name.
_CLASSES: dict[str, Kind] = {"sense": "sense", "action": "action", "act": "action"}
_RESERVED: dict[str, Kind] = {"type": "type", "pred": "pred", "bwd": "bwd"}
_BUILTINS = ("NAT", "NAT_ZERO", "NAT_SUCC")


def declare_all(items: Sequence[Node], typer: Typer) -> list[Node]:
    """Fill the signature. Returns the items that are not declarations."""
    later = {
        item.children[0].text
        for item in items
        if item.kind == ":" and item.children[1].text == "type"
    }
    rest = []
    builtins: dict[str, str] = {}
    for item in items:
        if item.kind == "directive" and item.text == "#builtin":
            builtins.update(_builtin(item, builtins, typer))
        elif kind := _class(item, typer, later):
            _declare(item, kind, typer, later)
        else:
            rest.append(item)
    _find_naturals(typer, builtins)
    return rest


def _class(item: Node, typer: Typer, types: set[str]) -> Kind | None:
    if item.kind != ":" or item.children[1].kind not in ("name", "pred"):
        return None
    left, word = item.children[0], item.children[1].text
    if word in _RESERVED:
        return _RESERVED[word]
    if word in typer.signature.types:
        return "constructor"
    if word in typer.signature.predicates and left.kind == "name":
        return None  # a named clause without a body
    return _CLASSES[word] if word in _CLASSES and word not in types else "constructor"


def _declare(item: Node, kind: Kind, typer: Typer, types: set[str]) -> None:
    report, signature = typer.report, typer.signature
    (name, nodes), result = item.children[0].split(), item.children[1]
    if name.kind != "name" or any(node.kind != "name" for node in nodes):
        hint = "declare one name at a time, with the types of its arguments: `at who room : pred.`"
        report.error(item.children[0], "this cannot be declared", hint)
        report.spoilt.update(part.split()[0].text for part in name.flatten(","))
        report.spoilt.update(part.text for part in name.children)
        return
    if kind == "type" and nodes:
        report.error(nodes[0], "a type takes no arguments")
    used = [*nodes, result] if kind == "constructor" else nodes
    for node in used:
        if node.text == STRING and STRING not in types:
            continue
        if node.text in types and node.text not in signature.types:
            report.error(node, f"`{node.text}` is used before it is declared", "move the type up")
        elif (
            node is result
            and node.text not in types
            and (hint := did_you_mean(node.text, _RESERVED))
        ):
            report.error(node, f"unknown type `{node.text}`", hint)
            report.spoilt.add(name.text)
            return
        else:
            typer.find(node, signature.types, "type")
    if kind in ("type", "constructor"):
        earlier = signature.types.get(name.text) or signature.constructors.get(name.text)
    else:
        earlier = signature.predicates.get(name.text)
    if earlier:
        hint = f"the first declaration is at line {typer.line(earlier.at)}"
        report.error(name, f"`{name.text}` is already declared", hint)
        return
    if name.text == "qui" and kind not in ("type", "constructor"):
        report.error(name, "`qui` is built in, and cannot be declared")
        return
    if kind == "constructor" and name.is_variable and not nodes:
        hint = f"name it `{name.text[0].lower()}{name.text[1:]}`"
        report.warn(name, f"in a rule, `{name.text}` is a variable and matches anything", hint)
    # A faulty type becomes the empty one, which agrees with every use.
    names = [n.text if n.text in types or n.text == STRING else "" for n in used]
    outcome = names.pop() if kind == "constructor" else ""
    signature.declare(Declaration(name.text, kind, tuple(names), outcome, name.at))


def _builtin(item: Node, known: dict[str, str], typer: Typer) -> dict[str, str]:
    report, signature = typer.report, typer.signature
    if len(item.children) != 2 or item.children[0].text not in _BUILTINS:
        report.error(item, "`#builtin` takes NAT, NAT_ZERO or NAT_SUCC, and then a name")
        return {}
    role, name = item.children
    if role.text in known:
        report.error(role, f"`{role.text}` is already `{known[role.text]}`")
        return {}
    if role.text == "NAT":
        return {"NAT": name.text} if typer.find(name, signature.types, "type") else {}
    if "NAT" not in known:
        report.error(role, f"`#builtin NAT` must come before `{role.text}`")
        return {}
    arguments = (known["NAT"],) if role.text == "NAT_SUCC" else ()
    found = typer.find(name, signature.constructors, "constructor")
    if found and (found.arguments, found.result) != (arguments, known["NAT"]):
        wanted = " ".join((name.text, *arguments, ":", known["NAT"]))
        report.error(name, f"as {role.text}, this must be declared `{wanted}.`")
        return {}
    return {role.text: name.text}


def _find_naturals(typer: Typer, builtins: dict[str, str]) -> None:
    signature = typer.signature
    if any(
        is_sensor(signature, name) and d.kind != "sense" for name, d in signature.predicates.items()
    ):
        signature.open_types.update(signature.types)  # any line at all may be typed
    if "NAT" in builtins:
        zero, successor = builtins.get("NAT_ZERO"), builtins.get("NAT_SUCC")
        closed = all(m.name in (zero, successor) for m in signature.members(builtins["NAT"]))
        signature.naturals[builtins["NAT"]] = Natural(zero, successor, True, closed)
    for kind in signature.types:
        members = sorted(signature.members(kind), key=lambda member: member.arguments)
        if kind not in signature.naturals and [m.arguments for m in members] == [(), (kind,)]:
            signature.naturals[kind] = Natural(members[0].name, members[1].name, False)
