"""FORWARD: these names have moved."""

from playproof.catabot.games import GAMES as GAMES
