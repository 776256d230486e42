# The public names. Each loads on first use, so checking a certificate loads no engine.

from .deductions import SweeperLevel as SweeperLevel
from .deductions import from_sweeper as from_sweeper
from .rules.problem import Counterexample as Counterexample
from .rules.problem import RulesProblem as RulesProblem
from .rules.problem import from_rules as from_rules
