"""Players, their tokens, and the codes that carry them to another device."""

import hashlib
import secrets
import time
import unicodedata
from collections.abc import Sequence
from itertools import islice

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from playproof.store.database import Gone, Record, upsert
from playproof.store.schema.players import players, return_keys, settings, tokens, transfers
from playproof.store.schema.plays import levels, plays

FIRST_SKILL = 3.0
TRANSFER_SECONDS = 15 * 60

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTVWXYZ23456789"  # none that is easily taken for another
_OWNER = "owner token"
_LISTED = 100
_KEYS = 200  # that work for one player; a new one then ends the oldest


def new_token() -> str:
    return secrets.token_urlsafe(24)


def hashed(secret: str) -> str:
    """Secrets are random and long, so a fast hash without salt is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def new_code(groups: int) -> str:
    """A code to read aloud, such as `ABCD-EFGH`."""
    return tidy_code("".join(secrets.choice(_CODE_LETTERS) for _ in range(4 * groups)))


def tidy_code(typed: str) -> str:
    letters = "".join(filter(str.isalnum, typed)).upper()
    return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))


def create(connection: Connection, name: str) -> str:
    """Add a player, and return their token."""
    row = {"name": name, "skill": FIRST_SKILL, "created": time.time()}
    player = connection.execute(insert(players).returning(players.c.id), row).scalar_one()
    return _add_token(connection, player)


def _add_token(connection: Connection, player: int) -> str:
    token = new_token()
    connection.execute(insert(tokens), {"hash": hashed(token), "player_id": player})
    return token


def with_token(connection: Connection, token_hash: str) -> int | None:
    return connection.scalars(select(tokens.c.player_id).filter_by(hash=token_hash)).first()


_PLAYER = select(players).where(players.c.id == bindparam("player"))
_LOCKED = _PLAYER.with_for_update(key_share=True)
_CHANGE = update(players).where(players.c.id == bindparam("player"))


def get(connection: Connection, player: int, *, lock: bool = False) -> Record:
    """With `lock`, the player's other transactions wait for this one."""
    found = connection.execute(_LOCKED if lock else _PLAYER, {"player": player}).first()
    if found is None:
        raise Gone("this player has been deleted")
    return found


def folded(text: str) -> str:
    """A name as it is compared: without its case, and in one Unicode form."""
    return unicodedata.normalize("NFKC", text.casefold()).casefold()


def named(connection: Connection, part: str) -> Sequence[Record]:
    """The first players whose name holds this text, whatever its case.

    The comparing is done here, because SQLite knows the case of ASCII letters only, and what
    PostgreSQL knows depends on its locale.
    """
    wanted = folded(part)
    query = select(*players.c["id", "name", "created"]).order_by(players.c.id)
    with connection.execute(query.execution_options(yield_per=1000)) as rows:
        return list(islice((row for row in rows if wanted in folded(row.name)), _LISTED))


def change(connection: Connection, /, player: int, **values: object) -> None:
    connection.execute(_CHANGE, {"player": player, **values})


def remove(connection: Connection, player: int) -> None:
    """Delete a player and their plays. A level's shortest play stays, without their name."""
    own = select(plays.c.level_id).where(plays.c.player_id == player)
    connection.execute(
        delete(levels).filter_by(key=None, problem_id=None).where(levels.c.id.in_(own))
    )
    connection.execute(delete(players).where(players.c.id == player))


def offer_transfer(connection: Connection, player: int) -> tuple[str, float]:
    """A code for one more device, and when it expires. It replaces any earlier one."""
    code, expires = new_code(3), time.time() + TRANSFER_SECONDS
    offer = {"hash": hashed(code), "expires": expires}
    statement = upsert(connection, transfers).values(player_id=player, **offer)
    connection.execute(statement.on_conflict_do_update(index_elements=["player_id"], set_=offer))
    return code, expires


def accept_transfer(connection: Connection, code: str) -> tuple[str, str] | None:
    """A new token and the player's name, for a return key or for a transfer code, which ends."""
    digest = hashed(tidy_code(code))
    player = connection.scalar(
        delete(transfers)
        .where(transfers.c.hash == digest, transfers.c.expires > time.time())
        .returning(transfers.c.player_id)
    ) or connection.scalar(select(return_keys.c.player_id).filter_by(hash=digest))
    if player is None:
        return None
    return _add_token(connection, player), get(connection, player).name


def add_return_key(connection: Connection, player: int) -> str:
    """A code that signs the player in, any number of times. Their earlier ones still work."""
    key = new_code(4)
    connection.execute(insert(return_keys), {"player_id": player, "hash": hashed(key)})
    own = select(return_keys.c.id).filter_by(player_id=player).order_by(return_keys.c.id.desc())
    connection.execute(delete(return_keys).where(return_keys.c.id.in_(own.offset(_KEYS))))
    return key


def remove_token(connection: Connection, token_hash: str) -> None:
    """Sign one device out."""
    connection.execute(delete(tokens).filter_by(hash=token_hash))


def owner_hash(connection: Connection) -> str | None:
    return connection.scalars(select(settings.c.value).filter_by(name=_OWNER)).first()


def issue_owner_token(connection: Connection, *, replace: bool = False) -> str | None:
    """A new token for the owner, or None if there is one already."""
    if replace:
        connection.execute(delete(settings).where(settings.c.name == _OWNER))
    token = new_token()
    statement = upsert(connection, settings).values(name=_OWNER, value=hashed(token))
    added = connection.scalar(statement.on_conflict_do_nothing().returning(settings.c.name))
    return token if added else None
