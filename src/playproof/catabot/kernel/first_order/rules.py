"""FORWARD: these names have moved."""

from playproof.catabot.first_order.moves import derive as derive
from playproof.catabot.first_order.moves import facing as facing
from playproof.catabot.kernel.first_order.inferences import apart as apart
from playproof.catabot.kernel.first_order.inferences import variables_of as variables_of

tanks = variables_of
