# The public names. Each loads on first use, so checking a certificate loads no engine.

from .campaigns import campaign as campaign
from .derived import DerivedRule as DerivedRule
from .games import build_game as build_game
from .games import game_of as game_of
from .games import replay as replay
from .games import score as score
from .games import stars as stars
from .kernel.deduction.bodies import Sequent as Sequent
from .kernel.problems import Cnf as Cnf
from .kernel.problems import as_sequent as as_sequent
from .kernel.problems import parse_problem as parse_problem
from .kernel.problems import read_problem as read_problem
from .kernel.protocols import Proof as Proof
from .kernel.protocols import ProofGame as ProofGame
from .machine import Hint as Hint
from .machine import hint as hint
from .machine import solve as solve
from .plays import read_play as read_play
from .propositional.generator import Settings as Settings
from .propositional.generator import generate as generate
from .records import Level as Level
from .records import Solution as Solution
from .records import Split as Split
from .splitting import join as join
from .splitting import split as split
