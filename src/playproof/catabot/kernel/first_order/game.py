"""FORWARD: these names have moved."""

from playproof.catabot.first_order.game import FirstOrderGame as FirstOrderGame
