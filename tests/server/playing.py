"""A script's way of playing: it sees views, and knows nothing else of the levels."""

from playproof import catabot

CROWD = {"game": "catabot", "source": "crowd"}
SQUARE = "p cnf 2 4\n1 2 0\n-1 2 0\n1 -2 0\n-1 -2 0\n"


def pigeons(holes):
    """One pigeon too many, as DIMACS."""
    rows = [[pigeon * holes + hole + 1 for hole in range(holes)] for pigeon in range(holes + 1)]
    apart = [[-a, -b] for hole in zip(*rows, strict=True) for a in hole for b in hole if a < b]
    lines = [" ".join(map(str, [*clause, 0])) for clause in rows + apart]
    return "\n".join([f"p cnf {holes * (holes + 1)} {len(lines)}", *lines, ""])


def upload(api, text, format="dimacs", *, by=None, name="secret-name", **options):
    """Upload a problem, and return it once it is split."""
    body = {"name": name, "format": format, "text": text, **options}
    return api.settled((by or api.owner).post("/api/problems", body)["id"])


def campaign(player, level, kind="propositional", **more):
    body = {"game": "catabot", "source": "campaign", "kind": kind, "level": level, **more}
    return player.post("/api/plays", body)


def act(player, play, verb, status=200, **body):
    return player.post(f"/api/plays/{play['id']}/{verb}", body, status)


def make(player, play, moves):
    for move in moves:
        play = act(player, play, "moves", move=move, version=play["version"])
    return play


def winning_moves(play):
    """For a propositional level that has just begun."""
    return catabot.solve(catabot.Cnf.of(play["view"]["catabots"])).proof.moves()


def win(player, play):
    """Win a propositional level by search, and any other by asking for hints."""
    if play["view"]["game"] == "propositional":
        return make(player, play, winning_moves(play))
    while not play["view"]["won"]:
        play = make(player, play, [act(player, play, "hint", grade=3)["move"]])
    return play


def win_all(player):
    """Play crowd levels until there are none. Returns the plays."""
    plays = []
    while (reply := player.send("POST", "/api/plays", CROWD))[0] != 204:
        assert reply[0] == 200, reply
        plays.append(win(player, reply[1]))
    return plays


def check_lrat(dimacs, lrat):
    """A strict checker that shares no code with the server. Returns the number of steps."""
    body = dimacs.partition("\n%")[0].splitlines()
    words = " ".join(line for line in body if not line.startswith(("c", "p"))).split()
    clauses = [set()]
    for word in words:
        clauses[-1].add(int(word)) if word != "0" else clauses.append(set())
    clauses.pop()
    for line in lrat.splitlines():
        number, *literals, zero, left, right, end = map(int, line.split())
        assert (number, zero, end) == (len(clauses) + 1, 0, 0)
        one, other = clauses[left - 1], clauses[right - 1]
        assert set(literals) in [(one - {p}) | (other - {-p}) for p in one if -p in other]
        clauses.append(set(literals))
    assert clauses[-1] == set()
    return len(lrat.splitlines())
