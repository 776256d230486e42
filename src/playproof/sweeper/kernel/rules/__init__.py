"""The table of rules. Each one's meaning is a module in this folder."""

from playproof.sweeper.kernel.constraint import Meaning
from playproof.sweeper.kernel.rules.blocks import Blocks
from playproof.sweeper.kernel.rules.chains import Chains
from playproof.sweeper.kernel.rules.counts import LineCount, Neighbours, Total
from playproof.sweeper.kernel.rules.dominant import Dominant
from playproof.sweeper.kernel.rules.symmetry import Symmetry

#: Share codes hold positions in this table, so it may only grow at its end.
BUILT_IN = (Neighbours, Total, LineCount, Blocks, Chains, Dominant, Symmetry)

#: By name. `register_rule` adds a user's own.
MEANINGS: dict[str, Meaning] = {rule.name: rule() for rule in BUILT_IN}
