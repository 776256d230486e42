"""The one pool of worker processes, in which all solvers and users' programs run."""
