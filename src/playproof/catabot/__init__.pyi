# The public names. Each loads on first use, so checking a certificate loads no engine.

from .derived import DerivedRule as DerivedRule
from .games import build_game as build_game
from .games import campaign as campaign
from .games import game_of as game_of
from .kernel.deduction.sequents import Sequent as Sequent
from .machine import Hint as Hint
from .machine import hint as hint
from .machine import solve as solve
from .plays import read_play as read_play
from .problems import Cnf as Cnf
from .problems import as_sequent as as_sequent
from .problems import parse_problem as parse_problem
from .problems import read_problem as read_problem
from .propositional.generator import Settings as Settings
from .propositional.generator import generate as generate
from .protocols import Proof as Proof
from .protocols import ProofGame as ProofGame
from .records import Level as Level
from .records import Solution as Solution
from .records import Split as Split
from .replaying import replay as replay
from .replaying import score as score
from .replaying import stars as stars
from .splitting import join as join
from .splitting import split as split
