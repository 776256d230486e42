# FORWARD: use engine.choosing.describe_plan
from playproof.ceptre.plan.sampling.joins import show_plan as show_plan
