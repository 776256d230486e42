"""FORWARD: these names have moved."""

from playproof.catabot.first_order.moves import Move as Move
