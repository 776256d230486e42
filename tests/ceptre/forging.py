"""Small random changes to a certificate's JSON."""

import json
import re

from playproof.proof.certificate import Certificate

#: Changes to a program or a pattern that mostly leave it well formed.
REWRITES = [
    (r"\$", ""),
    (r"~", ""),
    (r"!", ""),
    (r"\ba\b", "b"),
    (r"\bb\b", "c"),
    (r"\bX\b", "Y"),
    (r"\bz\b", "(s z)"),
    (r"<=?", ">"),
    (r" \* [^*.()]*(?= \* | -o|$)", ""),
    (r"priority 1", "priority -1"),
    (r"weight 0", "weight 1"),
    (r"\{some, ", "{some, some, "),
    (r"#interactive \w+\.", ""),
]


def slots(value):
    """Every member of every object and list, as its container and its key."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def rewritten(text, random):
    start = text.find("stage one")  # the declarations stay as they are
    matches = [
        (match, new)
        for old, new in REWRITES
        for match in re.finditer(old, text)
        if match.start() >= start
    ]
    if not matches:
        return text
    match, new = random.choice(matches)
    return text[: match.start()] + new + text[match.end() :]


def alter_evidence(evidence, random):
    container, key = random.choice(list(slots(evidence)))
    value = container[key]
    texts = [inner[each] for inner, each in slots(evidence) if isinstance(inner[each], str)]
    if random.random() < 0.3 or value is None:
        del container[key]
    elif isinstance(value, int):
        container[key] = value + random.choice([-2, -1, 1, 2])
    elif isinstance(value, str):
        container[key] = random.choice([*texts, "violated", "quiescent", "(quiesce)"])
    elif isinstance(value, list):
        container[key] = random.choices(value, k=len(value)) if value else []
    else:
        container[key] = dict(random.sample(sorted(value.items()), len(value) // 2))


def altered(certificate, random):
    """The certificate with its program, its pattern or its evidence changed."""
    document = json.loads(certificate.dumps())
    problem = document["problem"]
    for _ in range(random.randint(1, 2)):
        part = random.choice(["source", "source", "never", "evidence"])
        if part == "source":
            problem["source"] = rewritten(problem["source"], random)
        elif part == "never":
            # The evidence names a pattern by its text, so that must follow.
            old = json.dumps(problem["never"][0])
            new = json.dumps(rewritten(problem["never"][0], random))
            document = json.loads(json.dumps(document).replace(old, new))
            problem = document["problem"]
        elif document["evidence"]:
            alter_evidence(document["evidence"], random)
    return Certificate.parse(json.dumps(document))
