"""Seeded random programs and patterns that use every construct of the language.

A program draws on only a few of the predicates, so that its rules match and its plays branch.
`test_programs.py` fails if the language has a construct that is never written here.
"""

from random import Random

TYPES = """
nat : type.  z : nat.  s nat : nat.
who : type.  a : who.  b : who.  c : who.
box : type.  empty : box.  wrap who : box.
"""
#: Declarations that only some programs need, by the name that they declare.
EXTRAS = {
    "int": "int : type.  #builtin INT int.",
    "list": "list : type.  nil : list.  cons who list : list.",
    "string": "string : type.  hush : string.",
    "next": "next who who : bwd.  next a b.  next b c.  next a b.",
    "same": "same who who : bwd.  same X X.",
    "less": "less nat nat nat : bwd.  less z _ z.  less N z N.  less (s A) (s B) C <- less A B C.",
    "split": "split nat nat nat : bwd.  split z N N.  split (s A) B (s C) <- split A B C.",
    "face": "face nat : bwd.  face (s z).  face (s (s z)).",
    "apart": "apart who who : bwd.  apart X Y <- X : who * Y : who * X <> Y.",
    "pays": "pays who : bwd.  pays X <- here X <- coin.  pays X <- $fond X X.",
    "lonely": "lonely who : bwd.  lonely X <- X : who * ~fond X _.",
    "ring": "ring who : action.",
    "key": "key who : sense.",
    "dial": "dial nat : sense.",
}
PREDICATES = {
    "coin": (),
    "gem": (),
    "here": ("who",),
    "fond": ("who", "who"),
    "score": ("who", "nat"),
    "has": ("box",),
    "clock": ("nat",),
    "pair": ("nat", "nat"),
    "debt": ("int",),
    "queue": ("list",),
    "named": ("who", "string"),
}
NAMES = {"who": "XYZ", "nat": "NM", "box": "B", "int": "IJ", "list": "L", "string": "S"}
CONSTANTS = {
    "who": ["a", "b", "c"],
    "nat": ["z", "(s z)", "(s (s z))"],
    "box": ["empty", "(wrap a)"],
    "int": ["-2", "-1", "0", "1"],
    "list": ["nil", "(cons a nil)"],
    "string": ['"one"', '"two words"'],
}
NUMERALS = "#builtin NAT nat.  #builtin NAT_ZERO z.  #builtin NAT_SUCC s."
COMPARISONS = ["<", "<=", ">", ">=", "==", "<>"]
#: Few of these grow, so that most programs have few states.
CALCULATIONS = [
    "({0} - 1)",
    "({0} - {1})",
    "(2 - {0})",
    "(({0} * 2) mod 3)",
    "(({0} + {1}) mod 4)",
    "({0} mod {1})",
    "({0} / 2)",
    "({0} / {1})",
    "(({0} + {1}) / 2 + 1)",
    "(({0} * {1}) mod 5)",
    "(min {0} {1})",
    "(min ({0} + 1) 3)",
    "(max {0} {1})",
    "(abs ({0} - 2))",
]


class Writer:
    """Writes one program, or a pattern over that program's vocabulary."""

    def __init__(self, seed, rich, sensors=False, players=False):
        self.random = Random(seed)
        self.rich = rich
        self.sensors = sensors
        self.players = players
        #: The variables that have values by now, and those that had before the present premise.
        self.known = set()
        self.earlier = set()
        # The vocabulary depends on the seed alone, as a pattern is written apart from its program.
        choices = Random(f"vocabulary {seed}")
        weights = {"queue": 1, "named": 1}
        names = [name for name in PREDICATES for _ in range(weights.get(name, 3))]
        self.predicates = list(dict.fromkeys(choices.sample(names, len(names))))[:3]
        self.relations = choices.sample(["next", "same", "less", "split", "face", "apart"], 2)
        self.numerals = choices.random() < 0.5
        self.kinds = sorted({"who", *(k for name in self.predicates for k in PREDICATES[name])})
        self.numbers = [kind for kind in self.kinds if kind in ("nat", "int")] or ["nat"]

    def maybe(self, odds):
        return self.random.random() < odds

    def pick(self, options):
        return self.random.choice(options)

    # Terms

    def ground(self, kind):
        """A term whose value is known by now."""
        options = sorted(self.known & set(NAMES[kind]))
        return self.pick(options if options and self.maybe(0.85) else CONSTANTS[kind])

    def variable(self, kind):
        name = self.pick(NAMES[kind])
        self.known.add(name)
        return name

    def pattern(self, kind):
        """A term of a premise, which may give variables their values."""
        if self.maybe(0.15):
            return self.pick(CONSTANTS[kind])
        if self.maybe(0.1):
            return "_"
        earlier = sorted(self.earlier & set(NAMES[kind]))
        if kind in ("nat", "int") and earlier and self.maybe(0.15):
            return self.pick(CALCULATIONS).format(self.pick(earlier), self.pick(earlier))
        if kind in ("nat", "box", "list") and self.maybe(0.3):
            return self.compound(kind, self.pattern)
        return self.variable(kind)

    def compound(self, kind, term):
        if kind == "nat":
            return f"(s {term('nat')})"
        if kind == "box":
            return f"(wrap {term('who')})"
        return f"(cons {term('who')} {term('list')})"

    def calculation(self, kind):
        return self.pick(CALCULATIONS).format(self.ground(kind), self.ground(kind))

    def built(self, kind):
        """A term of a conclusion."""
        if kind in ("nat", "int") and self.maybe(0.35):
            return self.calculation(kind)
        if kind in ("nat", "box", "list") and self.maybe(0.5 if kind == "box" else 0.15):
            return self.compound(kind, self.ground)
        return self.ground(kind)

    def local(self, kind):
        """A term under a negation. Its own variable has one name, so that it often repeats."""
        if self.maybe(0.35):
            name = f"Own{kind}"
            return f"(s {name})" if kind == "nat" and self.maybe(0.2) else name
        return "_" if self.maybe(0.4) else self.ground(kind)

    def atom(self, term):
        self.earlier = set(self.known)
        name = self.pick(self.predicates)
        return " ".join([name, *map(term, PREDICATES[name])])

    # Premises

    def call(self):
        name = self.pick(self.relations)
        if name in ("next", "apart"):
            return f"{name} {self.pattern('who')} {self.pattern('who')}"
        if name == "same":
            return f"same {self.ground('who')} {self.pattern('who')}"
        if name == "less":
            return f"less {self.ground('nat')} {self.ground('nat')} {self.pattern('nat')}"
        if name == "split":
            return f"split _ _ {self.ground('nat')}"
        return f"face {self.variable('nat')}"

    def comparison(self):
        if self.maybe(0.3):
            kind = self.pick([kind for kind in self.kinds if kind not in ("nat", "int")])
            if self.maybe(0.5):
                return f"{self.ground(kind)} <> {self.ground(kind)}"
            return f"{self.ground(kind)} == {self.variable(kind)}"
        kind = self.pick(self.numbers)
        if not self.known & set(NAMES[kind]):
            return f"{self.ground('who')} <> {self.ground('who')}"
        left = self.pick(sorted(self.known & set(NAMES[kind])))
        if self.maybe(0.2):
            return f"({left} + 1) mod 3 == {self.variable(kind)}"
        right = self.pick(["1", "2", "3", self.ground(kind), self.calculation(kind)])
        return f"{left} {self.pick(COMPARISONS)} {right}"

    def choice(self):
        if self.maybe(0.5):
            return f"{self.variable('who')} : who"
        kind = self.pick(self.numbers)
        low, high = (
            self.pick([*CONSTANTS[kind][:2], self.ground(kind)]),
            self.pick(["2", self.ground(kind)]),
        )
        return f"{self.variable(kind)} in {low}..{high}"

    def negation(self):
        if not self.rich or self.maybe(0.6):
            return "~" + self.pick(["", "", "", "!"]) + self.atom(self.local)
        first = self.atom(self.local)
        seconds = [self.atom(self.local), f"~{self.atom(self.local)}"]
        for kind in ("nat", "int"):
            if f"Own{kind}" in first:
                seconds += [f"Own{kind} {self.pick(COMPARISONS)} {self.ground(kind)}"] * 3
                seconds.append(f"Own{kind} in 1..{self.ground(kind)}")
        if "Ownwho" in first:
            seconds.append("Ownwho : who")
            seconds += [f"Ownwho <> {self.ground('who')}"] * 2
        return f"~({first} * {self.pick(seconds)})"

    def denied_call(self):
        name = self.pick(self.relations)
        if name in ("next", "apart", "same"):
            return f"~{name} {self.ground('who')} {self.local('who')}"
        return f"~face {self.ground('nat')}" if name == "face" else self.comparison()

    def call_on_facts(self):
        if self.maybe(0.2):
            return f"~pays {self.ground('who')}"
        return f"{self.pick(['pays', '!pays', 'lonely'])} {self.pattern('who')}"

    def reading(self):
        return f"key {self.pattern('who')}" if self.maybe(0.6) else f"dial {self.pattern('nat')}"

    def guard(self):
        self.earlier = set(self.known)
        guards = [self.call, self.comparison, self.negation] * 3 + [self.choice, self.denied_call]
        if self.rich:
            guards.append(self.call_on_facts)
        if self.sensors:
            guards += [self.reading] * 4
        return self.pick(guards)()

    def premises(self, least=1, most=3):
        marks = ["", "", "", "", "", "$", "$", "!"]
        count = min(most, self.pick([least, 1, 1, 2, 2, 3]))
        parts = [self.pick(marks) + self.atom(self.pattern) for _ in range(count)]
        while self.maybe(0.35):
            parts.append(self.guard())
        return parts

    # Conclusions and rules

    def products(self):
        count = self.pick([0, 1, 1, 1, 1, 2])
        return [("!" if self.maybe(0.08) else "") + self.atom(self.built) for _ in range(count)]

    def comprehension(self):
        outer = set(self.known)
        left, right = self.premises(most=2), self.products()[:1]
        self.known = outer
        # Copies would multiply beyond reach if a comprehension fed on its own products.
        if right and right[0].startswith("!"):
            right = ["!coin"] if "coin" not in self.predicates else []
        if right and left[0][0] in "$!" and right[0].split()[0] in " ".join(left):
            right = []
        if right and len(left) == 1:
            left.append(f"~{right[0]}")  # the usual way to add only what is missing
        return f"every {{ {' * '.join(left)} -o {' * '.join(right) or '()'} }}"

    def conclusions(self):
        parts = self.products()
        while self.rich and self.maybe(0.1):
            parts.append(self.comprehension())
        if self.maybe(0.05):
            story = f'"Then {{^{min(self.known)}}}."' if self.known else '"Then nothing."'
            parts.append(f"{story} to {self.ground('who')}" if self.players else story)
        if self.maybe(0.03):
            parts.append(f"ring {self.ground('who')}")
        return parts

    def options(self, is_link):
        options = []
        if self.maybe(0.15):
            options.append(f"priority {self.pick([-1, 1])}")
        if self.maybe(0.2):
            varying = self.ground(self.pick(self.numbers)) + " + 0"
            options.append(f"weight {self.pick(['3', '0', varying])}")
        if self.players and not is_link and self.maybe(0.7):
            options.append(f"by {self.ground('who')}")
        return f" [{', '.join(options)}]" if options else ""

    def rule(self, name, left=(), right=()):
        self.known = set()
        premises = " * ".join([*left, *self.premises(least=0 if left else 1)])
        options = self.options(is_link=bool(left))
        conclusions = " * ".join([*right, *self.conclusions()]) or "()"
        return f"{name}{options} : {premises} -o {conclusions}."

    def link(self, name, stages):
        source, target = self.pick(stages), self.pick([*stages, *stages, None])
        return self.rule(name, ["qui", f"stage {source}"], [f"stage {target}"] if target else [])

    def query(self):
        self.known = set()
        parts = self.premises()
        if self.maybe(0.15):
            parts.append("stage one")
        if self.maybe(0.1):
            parts.append("qui")
        return " * ".join(parts)

    # Whole programs

    def facts(self, least, most):
        self.known = set()
        count = self.random.randint(least, most)
        return [("!" if self.maybe(0.12) else "") + self.atom(self.ground) for _ in range(count)]

    def stakes(self):
        """Payoffs and secrets."""
        lines = []
        for _ in range(self.random.randint(1, 2)):
            self.known = set()
            pattern = " * ".join(self.premises())
            value = self.pick(["1", "-1", "2", *sorted(self.known & set("NMIJ"))])
            lines.append(f"#payoff {self.ground('who')} = {value} : {pattern}.")
        if self.maybe(0.4):
            self.known = set()
            fact = self.atom(lambda kind: self.variable(kind) if self.maybe(0.6) else "_")
            reader = f" to {self.ground('who')}" if self.maybe(0.6) else ""
            lines.append(f"#secret {fact}{reader}.")
        return lines

    def signature(self, start):
        """A generative signature that derives the start, and perhaps the other states."""
        lines = [f"{' * '.join([*start, 'more'])}.", "more -o ()."]
        lines += (f"more -o {fact} * more." for fact in sorted(set(self.facts(2, 20))))
        if self.maybe(0.6):
            lines[:1] = ["more.", *(f"more -o {fact} * more." for fact in sorted(set(start)))]
        lines.append(f"more -o {' * '.join([*self.facts(1, 2), 'more'])}.")
        return f"signature shape = {{ {' '.join(lines)} }}"

    def vocabulary(self, body):
        words = set(body.replace("~", " ").replace("(", " ").split())
        lines = [TYPES, NUMERALS] if self.numerals else [TYPES]
        lines += (EXTRAS[kind] for kind in ("int", "list") if kind in self.kinds)
        if "string" in self.kinds and self.maybe(0.5) and '"one"' in body:
            lines.append(EXTRAS["string"])  # a program may declare constants beside the literals
        names = dict.fromkeys([*self.predicates, "coin", "here", "fond"])
        lines.append("  ".join(f"{' '.join([name, *PREDICATES[name]])} : pred." for name in names))
        lines += (EXTRAS[name] for name in (*self.relations, "pays", "lonely"))
        lines += (EXTRAS[name] for name in ("ring", "key", "dial") if name in words)
        return lines

    def program(self, claims=False):
        lines = []
        stages = ["one", "two"][: self.pick([1, 2])]
        for stage in stages:
            names = self.random.choices("pqrt", k=self.random.randint(2, 4))
            lines += [f"stage {stage} = {{", *map(self.rule, names), "}"]
            if self.maybe(0.3) and not self.players:
                lines.append(f"#interactive {stage}.")
        lines += (self.link(f"link{number}", stages) for number in range(self.random.randint(0, 3)))
        self.sensors = False  # a pattern cannot read one
        if self.players:
            lines += ["stage idle = { wait [by a] : coin -o coin. }", *self.stakes()]
        start = self.facts(4, 10)
        if any("pays" in line for line in lines):
            start += ["here a", "here b", "coin"]  # for its clause to consume
        if claims:
            lines += [f"#never wrong : {self.query()}.", self.signature(start)]
            self.players = False  # a strategy's rules have no owner
            lines.append(f"strategy careful = {{ {self.rule(names[0])} }}")
        limit = self.pick(["_", "3"]) if claims else "_"
        lines.append(f"context some = {{{', '.join(start[:2])}}}.")
        lines.append(f"#trace {limit} one {{some, {', '.join(start[2:])}}}.")
        body = "\n".join(lines)
        return "\n".join([*self.vocabulary(body), body])


def random_program(seed, rich=True, *, sensors=False, players=False, claims=False):
    """A program's text.

    Without `rich` it has no comprehension, compound negation or clause that uses facts. `sensors`
    lets its rules read some. `players` gives it `by`, payoffs and secrets, for the three players
    a, b and c. `claims` adds an invariant, a generative signature, a strategy and a step limit.
    """
    return Writer(seed, rich, sensors, players).program(claims)


def random_pattern(seed, rich=True, number=0):
    """A pattern for the program of this seed. Each `number` gives another."""
    writer = Writer(seed, rich)
    writer.random = Random(f"pattern {seed} {number}")
    return writer.query()


def random_denial(seed, number):
    """A pattern that turns on a negation, which is where an abstraction most easily goes wrong."""
    writer = Writer(seed, rich=True)
    writer.random = Random(f"denial {seed} {number}")
    given = [writer.atom(writer.variable)] if number % 2 else []
    return " * ".join([*given, writer.negation()])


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
