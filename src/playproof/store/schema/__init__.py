"""The tables, a file for each area. Every change needs a migration, and a test compares the two.

Times are seconds since 1970. Tokens and transfer codes are stored only as hashes.
"""

# Tables refer to each other across these files, so `metadata` must always hold them all.
from playproof.store.schema import boards, catabot, players, plays, studio
from playproof.store.schema.columns import metadata

__all__ = ["MAX_ID", "boards", "catabot", "metadata", "players", "plays", "studio"]

MAX_ID = 2**31 - 1
