"""The compiled rules, with the JSON that explains them inside the same file."""

import json

from playproof.base.stored import Json
from playproof.ceptre.engine.wasm.portable import compile_portable
from playproof.ceptre.export.telling import describe_rule, describe_secret
from playproof.ceptre.frontend.appearance import to_json
from playproof.ceptre.world import World

_MAX_EXACT = 2**53 - 1  # JavaScript would round a larger number in JSON


def export_wasm(world: World) -> bytes:
    """The rules of a `world` as a WebAssembly module, for a game engine. It imports nothing.

    Its custom section `playproof` is JSON that says how to read its moves and facts. Raises
    InputError, with the construct and its position, if the program cannot be compiled.
    """
    program = world.setting.program
    binary, description, plan = compile_portable(world.setting)
    rules = zip(description["rules"], plan.rules, strict=True)
    description |= {
        "rules": [rule | describe_rule(planned) for rule, planned in rules],
        "limit": world.setting.trace.limit,
        "has_choices": program.has_by or bool(world.interactive),
        "has_payoffs": bool(program.payoffs),
        "player_terms": list(map(to_json, program.players)),
        "secrets": list(map(describe_secret, program.secrets)),
        "appearance": world.appearance,
    }
    return binary + custom_section("playproof", description)


def custom_section(name: str, content: Json) -> bytes:
    """Named JSON that can be appended to a module, which runs as it did without it."""
    text = json.dumps(_exact(content), separators=(",", ":"))
    return b"\0" + _sized(_sized(name.encode()) + text.encode())


def _sized(data: bytes) -> bytes:
    """The data after its length in LEB128: seven bits to a byte, the lowest first."""
    prefix, size = bytearray(), len(data)
    while size >= 0x80:
        prefix.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([*prefix, size]) + data


def _exact(content: Json) -> Json:
    if isinstance(content, dict):
        return {key: _exact(value) for key, value in content.items()}
    if isinstance(content, list):
        return list(map(_exact, content))
    if isinstance(content, int) and abs(content) > _MAX_EXACT:
        return {"digits": str(content)}
    return content
