"""How many first-order problems are answered with E, without it, and by E alone: `provers.py DIR`.

DIR holds TPTP problems, as `*.p`. Each prover runs as a whole process with the same limit on the
clock. Every certificate is verified, and the provers must never disagree.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from measuring import PLAYPROOF, measure

from playproof.verify import verify

SZS = {
    **dict.fromkeys(("Theorem", "Unsatisfiable", "ContradictoryAxioms"), "proved"),
    **dict.fromkeys(("Satisfiable", "CounterSatisfiable"), "satisfiable"),
}


def ours(path, seconds, prover):
    with tempfile.TemporaryDirectory() as folder:
        proof = Path(folder, "proof.json")
        options = ["--json", "--seconds", seconds, "--prover", prover, "--proof", proof]
        run = measure(*PLAYPROOF, "catabot", "solve", path, *options, check=False)
        if proof.exists() and not verify(proof, against=path).valid:
            sys.exit(f"the certificate for {path.name} is not valid")
    return json.loads(run.output)["status"] if run.output else "unread"


def e_alone(path, seconds):
    run = measure("eprover", "--auto", "--silent", f"--cpu-limit={seconds}", path, check=False)
    found = re.search(r"SZS status (\w+)", run.output)
    return SZS.get(found and found[1], "unknown")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=int, default=3)
    arguments = parser.parse_args()
    os.environ["TPTP"] = str(arguments.folder.resolve())  # where both seek includes
    answered, paths = Counter(), sorted(arguments.folder.glob("*.p"))
    print(f"{'problem':36}{'auto':13}{'builtin':13}E alone")
    for path in paths:
        answers = {prover: ours(path, arguments.seconds, prover) for prover in ("auto", "builtin")}
        answers["E alone"] = e_alone(path, arguments.seconds)
        print(f"{path.stem:36}" + "".join(f"{each:13}" for each in answers.values()), flush=True)
        if {"proved", "satisfiable"} <= set(answers.values()):
            sys.exit(f"the provers disagree on {path.name}")
        answered.update(prover for prover in answers if answers[prover] in SZS.values())
    print(f"Answered, of {len(paths)}: {dict(answered)}")
    sys.exit(answered["auto"] <= answered["E alone"])


if __name__ == "__main__":
    main()
