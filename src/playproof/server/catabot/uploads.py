"""A stored problem, in the form in which workers take it."""

import json

from sqlalchemy import Connection

from playproof.server.catabot.work.problems import Upload
from playproof.store import problems
from playproof.store.database import Gone
from playproof.store.outcome import INCLUDES, SOURCE


def stored_upload(connection: Connection, problem: int) -> Upload:
    """Raises Gone if the problem has been deleted."""
    row, text = problems.get(connection, problem), problems.document(connection, problem, SOURCE)
    if row is None or text is None:
        raise Gone("this problem has been deleted")
    includes = json.loads(problems.document(connection, problem, INCLUDES) or "{}")
    return Upload(row.name, text, includes, **row.options)
