"""Seeded random programs in which many copies of a few facts meet comprehensions and negations."""

from random import Random

FACTS = ["p", "q", "r", "t a", "t b"]
VOCABULARY = """
who : type.  a : who.  b : who.
p : pred.  q : pred.  r : pred.  t who : pred.  goal : bwd.  two : bwd.
two.  two.
"""


def counting_program(seed):
    random = Random(seed)

    def premises(least, calls=True):
        forms = ["{}", "{}", "{}", "${}", "${}", "!{}", "~{}", "~({} * {})", "t _", "two"]
        chosen = random.choices(forms + ["goal"] * calls * 2, k=random.randint(least, 2))
        return [form.format(*random.choices(FACTS, k=2)) for form in chosen]

    def products():
        return [
            "!" * (random.random() < 0.1) + f for f in random.choices(FACTS, k=random.randint(0, 2))
        ]

    def product(parts):
        return " * ".join(parts) or "()"

    def rule(name, left=(), right=()):
        loops = [
            f"every {{ {product(premises(1))} -o {product(products())} }}"
            for _ in range(random.choice([0, 1, 1, 2]))
        ]
        rank = random.choice(["", "", "", " [priority 1]"])
        before, after = [*left, *premises(not left)], [*right, *products(), *loops]
        return f"{name}{rank} : {product(before)} -o {product(after)}."

    lines = [VOCABULARY]
    lines += [f"goal <- {' <- '.join(premises(1, calls=False))}." for _ in range(2)]
    for stage in ("one", "two"):
        lines += [f"stage {stage} = {{", *map(rule, random.choices("xy", k=2)), "}"]
        lines += [f"#interactive {stage}."] * (random.random() < 0.5)
        for target in random.choices([["stage one"], ["stage two"], []], k=2):
            lines.append(rule(f"link{len(lines)}", ["qui", f"stage {stage}"], target))
    start = ", ".join(random.choices([*FACTS, "!p"], k=random.randint(2, 7)))
    return "\n".join([*lines, f"#trace _ one {{{start}}}."])
