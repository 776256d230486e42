"""Every route says what it replies, since the pages' types are generated from that."""

from playproof.server.app import schema
from playproof.server.catabot.problems import Created
from tests.server.declared import api_routes

SCHEMA = schema()


def vague_parts(part, place):
    """The places in a schema that allow any value, or an object with any keys."""
    if not part.keys() - {"title", "description", "default"}:
        yield place
    elif part.get("type") == "object" and not part.get("properties"):
        values = part.get("additionalProperties")
        yield from vague_parts(values if isinstance(values, dict) else {}, place)
    for name, inner in part.get("properties", {}).items():
        yield from vague_parts(inner, f"{place}.{name}")
    for inner in [*part.get("anyOf", []), *([part["items"]] if "items" in part else [])]:
        yield from vague_parts(inner, place)


def test_every_route_declares_its_reply():
    operations = {
        f"{method} {path}": operation["responses"]
        for path, methods in SCHEMA["paths"].items()
        for method, operation in methods.items()
    }
    assert len(operations) == len(api_routes())
    vague = []
    for name, responses in operations.items():
        if "200" not in responses:
            assert "204" in responses, name
            continue
        for content in responses["200"].get("content", {"": {"schema": {}}}).values():
            vague += vague_parts(content["schema"], name)
    for name, model in SCHEMA["components"]["schemas"].items():
        vague += vague_parts(model, name)
    assert vague == []


def test_models_have_different_names():
    """Pydantic tells two of one name apart by their modules, which would rename a page's type."""
    assert [name for name in SCHEMA["components"]["schemas"] if not name.isalnum()] == []


def test_a_reply_keeps_a_key_that_it_does_not_declare():
    assert Created(id=1, added=2).model_dump() == {"id": 1, "added": 2}
