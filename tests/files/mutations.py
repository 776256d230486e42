"""Seeded damage to a file: to its bytes, to its words, or to the values in its JSON."""

import json
import re

_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)
WORDS = [
    *"()[]{},.:;|&~!?=#%'\"\\/*-+<>$",
    *("0", "1", "2", "9", "-1", "00", "1.5", "1e9", "9" * 12, "9" * 5000),
    *(
        "\n",
        " ",
        "\t",
        "\x1a",
        "\x1b[2J",
        "\u2028",
        "\u0301",
        "²",
        "٣",
        "½",
        "ß",
        "İ",
        "ﬁ",
        "\U0001f4a3",
    ),
    *("x", "X", "d", "p", "c", "true", "false", "$false", "forall", "include", "board", "mines"),
]
VALUES = [
    None,
    True,
    False,
    0,
    1,
    2,
    -1,
    10**9,
    -(10**30),
    0.5,
    "",
    " ",
    "=",
    "\ud800",
    [],
    {},
    [[]],
]


def of_bytes(data, random):
    at, other = random.randrange(len(data)), random.randrange(len(data))
    return random.choice(
        [
            data[:at],
            data[:at] + data[at + 1 :],
            data[:at] + bytes([random.randrange(256)]) + data[at + 1 :],
            data[:at] + data[other : other + 20] + data[at:],
        ]
    )


def of_words(text, random):
    words = _TOKEN.findall(text) or [""]
    at = random.randrange(len(words))
    # A word is mostly replaced by one like it, as such a file is read furthest.
    alike = [
        w for w in words if (w.isdigit(), w.isalnum()) == (words[at].isdigit(), words[at].isalnum())
    ]
    new = random.choice(random.choice([alike, alike, words, WORDS]))
    words[at : at + random.choice([1, 1, 1, 0, 3])] = [new] * random.choice([1, 1, 1, 0, 2])
    return "".join(words)


def of_lines(text, random):
    lines = text.split("\n")
    line = random.choice(lines)
    if random.random() < 0.7:
        lines.remove(line)
    if random.random() < 0.5:
        lines.insert(random.randint(0, len(lines)), line)
    return "\n".join(lines)


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def of_values(document, random):
    """Changes it in place."""
    places = list(_places(document))
    parent, key = random.choice(places)
    old = parent[key]
    alike = [holder[at] for holder, at in places if type(holder[at]) is type(old)]
    kind = random.randrange(10)
    if kind == 0:
        del parent[key]
    elif kind == 1 and isinstance(parent, list):
        parent.insert(random.randint(0, len(parent)), json.loads(json.dumps(old)))
    elif kind == 2:
        parent[key] = json.loads(json.dumps(random.choice(VALUES)))
    elif kind < 7 and isinstance(old, str):
        parent[key] = of_words(old, random)
    elif kind < 7 and isinstance(old, int):
        parent[key] = not old if isinstance(old, bool) else random.choice([old + 1, old - 1, -old])
    else:
        parent[key] = json.loads(json.dumps(random.choice(alike)))


def mutant(name, data, random):
    if name.endswith(".mbf") or random.random() < 0.1:
        return of_bytes(data, random)
    changes = range(random.choice([1, 1, 2, 3]))
    if name.endswith(".json"):
        document = json.loads(data)
        for _ in changes:
            of_values(document or {"": 0}, random)
        return json.dumps(document).encode()
    text = data.decode()
    for _ in changes:
        text = random.choice([of_words, of_words, of_words, of_lines])(text, random)
    return text.encode()
