"""A game as one file to publish."""

from playproof.base.errors import InputError
from playproof.base.stored import Json
from playproof.server.studio.work.programs import Draft
from playproof.server.workers.remarks import remarks


def page(draft: Draft) -> dict[str, Json]:
    """The page, or else each construct that cannot be exported, with its place."""
    from playproof.ceptre.export import export_html  # it loads the compiler

    try:
        return {"html": export_html(draft.world()), "obstacles": []}
    except InputError as error:
        return {"html": None, "obstacles": remarks(error.diagnostics)}
