"""FORWARD: these names have moved."""

from playproof.catabot.first_order.board import Board as Board
from playproof.catabot.first_order.board import State as State
