"""Seeded random programs that use the whole language except sensors."""

from random import Random

VOCABULARY = """
nat : type.  z : nat.  s nat : nat.
who : type.  a : who.  b : who.  c : who.
box : type.  empty : box.  wrap who : box.

coin : pred.  gem : pred.
here who : pred.  fond who who : pred.  score who nat : pred.  has box : pred.

next who who : bwd.  next a b.  next b c.  next a b.
same who who : bwd.  same X X.
less nat nat nat : bwd.  less z _ z.  less N z N.  less (s A) (s B) C <- less A B C.
split nat nat nat : bwd.  split z N N.  split (s A) B (s C) <- split A B C.
pays who : bwd.  pays X <- here X <- coin.  pays X <- $fond X X.
"""
PREDICATES = {
    "coin": (),
    "gem": (),
    "here": ("who",),
    "fond": ("who", "who"),
    "score": ("who", "nat"),
    "has": ("box",),
}
NAMES = {"who": "XYZ", "nat": "NM", "box": "B"}
CONSTANTS = {
    "who": ["a", "b", "c"],
    "nat": ["z", "(s z)", "(s (s z))"],
    "box": ["empty", "(wrap a)"],
}


class Writer:
    def __init__(self, seed, rich):
        self.random = Random(seed)
        self.rich = rich
        self.known = set()
        # Few predicates, so that rules match and plays branch.
        self.predicates = Random(seed).sample(list(PREDICATES), 3)

    def maybe(self, odds):
        return self.random.random() < odds

    def ground(self, kind):
        options = sorted(self.known & set(NAMES[kind]))
        return self.random.choice(options if options and self.maybe(0.85) else CONSTANTS[kind])

    def pattern(self, kind):
        if self.maybe(0.15):
            return self.random.choice(CONSTANTS[kind])
        if self.maybe(0.1):
            return "_"
        if kind != "who" and self.maybe(0.3):
            return (
                f"(s {self.pattern('nat')})" if kind == "nat" else f"(wrap {self.pattern('who')})"
            )
        name = self.random.choice(NAMES[kind])
        self.known.add(name)
        return name

    def built(self, kind):
        if kind == "nat" and self.maybe(0.4):
            number = self.ground("nat")
            return self.random.choice(
                [f"(s {number})", f"({number} - 1)", f"(({number} * 2) mod 3)"]
            )
        return (
            f"(wrap {self.ground('who')})"
            if kind == "box" and self.maybe(0.5)
            else self.ground(kind)
        )

    def atom(self, term):
        name = self.random.choice(self.predicates)
        return " ".join([name, *map(term, PREDICATES[name])])

    def local(self, kind):
        return "_" if self.maybe(0.4) else self.ground(kind)

    def guard(self):
        guards = [
            lambda: f"next {self.pattern('who')} {self.pattern('who')}",
            lambda: f"same {self.ground('who')} {self.pattern('who')}",
            lambda: f"less {self.ground('nat')} {self.ground('nat')} {self.pattern('nat')}",
            lambda: f"split _ _ {self.ground('nat')}",
            lambda: f"{self.ground('who')} <> {self.ground('who')}",
            lambda: f"{self.ground('who')} == {self.pattern('who')}",
            lambda: f"{self.ground('nat')} < 2",
            lambda: f"~{self.atom(self.local)}",
            lambda: f"~!{self.atom(self.local)}",
            lambda: self.known.add("Z") or "Z : who",
        ]
        if self.rich:
            guards += [
                lambda: f"pays {self.pattern('who')}",
                lambda: f"~(here W * fond W {self.ground('who')})",
                lambda: f"~(here V * ~fond V {self.ground('who')})",
            ]
        return self.random.choice(guards)()

    def premises(self, least=1):
        self.known = set()
        marks = ["", "", "", "", "$", "$", "!"]
        count = self.random.choice([least, 1, 2, 2, 3])
        parts = [self.random.choice(marks) + self.atom(self.pattern) for _ in range(count)]
        while self.maybe(0.35):
            parts.append(self.guard())
        return parts

    def conclusions(self):
        count = self.random.choice([0, 1, 1, 1, 2])
        parts = ["!" * self.maybe(0.08) + self.atom(self.built) for _ in range(count)]
        if self.rich and self.maybe(0.1):
            mark = self.random.choice(["", "$"])
            parts.append(f"every {{ {mark}fond U {self.ground('who')} -o here U }}")
        return parts

    def rule(self, name, left=(), right=()):
        premises = self.premises(least=0 if left else 1)
        options = []
        if self.maybe(0.15):
            options.append(f"priority {self.random.choice([-1, 1])}")
        if self.maybe(0.2):
            options.append(f"weight {self.random.choice(['3', '0', self.ground('nat') + ' + 0'])}")
        label = name + f" [{', '.join(options)}]" * bool(options)
        conclusions = " * ".join([*right, *self.conclusions()]) or "()"
        return f"{label} : {' * '.join([*left, *premises])} -o {conclusions}."

    def program(self):
        lines = [VOCABULARY]
        stages = ["one", "two"][: self.random.choice([1, 2])]
        for stage in stages:
            names = self.random.choices("pqrt", k=self.random.randint(2, 4))
            lines += [f"stage {stage} = {{", *map(self.rule, names), "}"]
            lines += [f"#interactive {stage}."] * self.maybe(0.3)
        for number in range(self.random.randint(0, 3)):
            source, target = (
                self.random.choice(stages),
                self.random.choice([*stages, *stages, None]),
            )
            right = [f"stage {target}"] * bool(target)
            lines.append(self.rule(f"link{number}", ["qui", f"stage {source}"], right))
        self.known = set()
        count = self.random.randint(4, 11)
        facts = ["!" * self.maybe(0.12) + self.atom(self.ground) for _ in range(count)]
        return "\n".join([*lines, f"#trace _ one {{{', '.join(facts)}}}."])


def random_program(seed, rich=True):
    """Without `rich` it has no comprehension, compound negation or clause that uses facts."""
    return Writer(seed, rich).program()


def random_pattern(seed, rich=True):
    writer = Writer(seed, rich)
    writer.random = Random(f"pattern {seed}")
    return " * ".join(
        writer.premises() + ["stage one"] * writer.maybe(0.15) + ["qui"] * writer.maybe(0.1)
    )


def random_net(seed):
    """A propositional program with cycles. No rule adds to the total, so it is finite."""
    random, rules = Random(seed), []
    for number in range(random.randint(4, 7)):
        left = random.choices("abcd", k=random.randint(1, 2))
        right = random.choices("abcdef", k=random.randint(1, len(left)))
        weight = random.choice([1, 1, 2, 5])
        rules.append(f"r{number} [weight {weight}] : {' * '.join(left)} -o {' * '.join(right)}.")
    declarations = " ".join(f"{name} : pred." for name in "abcdef")
    start = ", ".join(random.choices("abcd", k=4))
    return f"{declarations} stage s = {{ {' '.join(rules)} }} #trace _ s {{{start}}}."
