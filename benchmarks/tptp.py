"""The first-order machine player beside E: `tptp.py DATA`.

DATA is a folder with problems.json and tptp/. Both provers run here as whole processes, with the
same time limit. Every certificate is verified. E's steps are the inferences of its own proof from
clauses on, counting each one inside a nested record; Prover9's are recorded in problems.json.
"""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from measuring import PLAYPROOF, measure

from playproof.verify import verify

TARGET = 47  # of the 50 provable problems
SATISFIABLE = ("Satisfiable", "CounterSatisfiable")
E_STEP = re.compile(r"inference\((?:spm|pm|rw|sr|csr|er|ef|condense)\b")


def run_ours(path, seconds):
    with tempfile.TemporaryDirectory() as folder:
        proof = Path(folder, "proof.json")
        options = ["--json", "--seconds", seconds, "--prover", "builtin", "--proof", proof]
        run = measure(*PLAYPROOF, "catabot", "solve", path, *options, check=False)
        if proof.exists() and not verify(proof, against=path).valid:
            sys.exit(f"the certificate for {path.name} is not valid")
    answer = json.loads(run.output)
    return answer["status"], answer["steps"], run.cpu


def run_e(path, seconds):
    command = ["eprover", "--auto", "--silent", "--proof-object", f"--cpu-limit={seconds}", path]
    run = measure(*command, check=False)
    return len(E_STEP.findall(run.output)) if "Proof found" in run.output else None, run.cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seconds", type=int, default=10)
    arguments = parser.parse_args()
    if shutil.which("eprover") is None:
        sys.exit("eprover is not installed")
    os.environ["TPTP"] = str((arguments.data / "tptp").resolve())  # where E seeks includes
    entries = json.loads((arguments.data / "problems.json").read_text())
    provable, rows, wrong = 0, [], []
    print("problem         answer       steps  E steps  Prover9  CPU s  E CPU s")
    for entry in (each for each in entries if each["path"].endswith(".p")):
        path = (arguments.data / entry["path"]).resolve()
        status, steps, cpu = run_ours(path, arguments.seconds)
        e_steps, e_cpu = run_e(path, arguments.seconds)
        lengths = steps, e_steps, (entry["prover9"] or {}).get("steps")
        shown = "".join(f"{'-' if each is None else each:>9}" for each in lengths)
        print(f"{path.stem:16}{status:12}{shown[3:]}{cpu:7.2f}{e_cpu:9.2f}", flush=True)
        satisfiable = entry["status"] in SATISFIABLE
        provable += not satisfiable
        if status == ("proved" if satisfiable else "satisfiable"):
            wrong.append(path.stem)
        elif status == "proved" and cpu <= arguments.seconds:
            rows.append((steps, e_steps, cpu, e_cpu))
    print(f"Proved {len(rows)} of {provable}; the target is {TARGET}. Wrong: {wrong or 'none'}.")
    print(f"The slowest took {max(row[2] for row in rows):.2f} CPU s.")
    both = [row for row in rows if row[1] is not None]
    steps, e_steps, cpu, e_cpu = map(sum, zip(*both, strict=True))
    print(f"On the {len(both)} that both proved: {steps} steps against E's {e_steps}, and ", end="")
    print(f"{cpu:.1f} CPU s against {e_cpu:.2f} ({cpu / e_cpu:.0f} times as long).")
    sys.exit(1 if wrong or len(rows) < TARGET else 0)


if __name__ == "__main__":
    main()
