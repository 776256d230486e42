# The public names. Each loads on first use, so checking a certificate loads no engine.

from .analysis.balance import Balance as Balance
from .analysis.causes import Causes as Causes
from .analysis.exploration import Exploration as Exploration
from .analysis.exploration import explore as explore
from .analysis.fuzzing import Failure as Failure
from .analysis.fuzzing import fuzz as fuzz
from .analysis.ordering import same_play as same_play
from .analysis.playouts import simulate as simulate
from .analysis.proving import Finding as Finding
from .analysis.proving import Proof as Proof
from .analysis.proving import prove as prove
from .analysis.strategies import TreeSearch as TreeSearch
from .analysis.strategies import Turn as Turn
from .analysis.sweeps import vary as vary
from .celf.export import to_celf as to_celf
from .session import Move as Move
from .session import Session as Session
from .session import Step as Step
from .world import World as World
from .world import load as load
from .world import parse as parse
