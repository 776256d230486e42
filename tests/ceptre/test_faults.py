"""Each fault that the checker of programs knows: where it points, and what it says."""

import ast
from pathlib import Path

import pytest

from playproof import ceptre
from playproof.base.errors import InputError
from playproof.base.source import Source
from playproof.base.stored import Field
from playproof.ceptre import messages, parse
from playproof.ceptre.frontend.checking import read_fact
from playproof.ceptre.kernel.check import check_program
from playproof.ceptre.kernel.position import Setting
from playproof.ceptre.kernel.problem import Problem
from playproof.ceptre.kernel.restrictions import check_restriction
from tests.ceptre.helpers import INT, WORDS, errors, program

pytestmark = pytest.mark.kernel

LEGEND = '#legend "x" : n X.'


def rule(text):
    return INT + program(text)


def item(text):
    return INT + program("r : a -o b.", "", text)


ERRORS = [
    # Words and phrases
    (rule("r : a -o n " + "9" * 4001 + "."), "999", "a numeral has at most 4000 digits"),
    (rule('r : a -o "oops.\n'), '"oops', "this string is not closed on its line"),
    (rule(r'r : a -o "\q".'), r"\q", r"unknown escape `\q`"),
    (rule("r : a | b -o c."), "|", "`|` has no meaning here"),
    (rule("r : a\u200b -o c."), "\u200b", "U+200B (zero width space) has no meaning here"),
    (WORDS + "stage s = { r : a -o b.\n#trace _ s {}.", "{", "this `{` is never closed"),
    (item("context k = { a, }."), "}", "expected a fact or a term, but found `}`"),
    (item("context k = a."), "a", "expected `{`, but found `a`"),
    (item("#payoff ann 1 : a."), ":", "expected `=`, as in `#payoff P = 1 : winner P.`"),
    (item('#include "x.cep".'), "#include", "`#include` needs a program that is read from a file"),
    (item("#include x."), "#include", 'this is written `#include "FILE".`'),
    (item("#nevr a."), "#nevr", "unknown directive `#nevr`"),
    (item("#never."), "#never", "this is written `#never PATTERN.`"),
    (
        rule("r : stage main -o a."),
        "stage main -o",
        "`stage` can only be a plain premise of a link",
    ),
    (item("p whom : pred."), "whom", "unknown type `whom`"),
    (item("#secret."), "#secret", "this is written `#secret FACT.`"),
    (item("#trace main {}."), "#trace", "this is written `#trace LIMIT STAGE CONTEXT.`"),
    # Declarations
    (item("p, q : pred."), "p, q", "this cannot be declared"),
    (item("t nat : type."), "nat", "a type takes no arguments"),
    (item("p t : pred. t : type."), "t", "`t` is used before it is declared"),
    (program("r : late -o a.", "", "late : pred."), "late", "`late` is used before it is declared"),
    (item("ann : who."), "ann", "`ann` is already declared"),
    (item("stage main = {}"), "main", "there is already a stage named `main`"),
    (item("qui : pred."), "qui", "`qui` is built in, and cannot be declared"),
    (item("#builtin REAL r."), "#builtin", "`#builtin` takes NAT, NAT_ZERO, NAT_SUCC or INT"),
    (item("#builtin NAT who."), "NAT", "`NAT` is already `nat`"),
    ("#builtin NAT_ZERO z.", "NAT_ZERO", "`#builtin NAT` must come before `NAT_ZERO`"),
    ("#builtin NAT nat.", "nat", "unknown type `nat`"),
    ("n : type. #builtin NAT n. #builtin NAT_ZERO z.", "z", "unknown constructor `z`"),
    (
        "n : type. s : n. #builtin NAT n. #builtin NAT_SUCC s.",
        "s",
        "as NAT_SUCC, this must be declared `s n : n.`",
    ),
    ("i : type. z : i. #builtin INT i.", "i", "as INT, `i` holds whole numbers and nothing else"),
    # Terms
    (rule("r : here (1 2) -o a."), "1 2", "this is not a term"),
    (rule('r : a -o "x" * here "y" * n (s "z").'), '"z"', "a string is not a `nat`"),
    (item("#trace _ main { n (s ann), here 3, fond 1 }. #never x."), "x", "unknown predicate `x`"),
    (rule("r : here () -o a."), "()", "this is not a term"),
    (rule("r : n (N" + " * N" * 101 + ") -o a."), "N", "a term with variables nests at most 100"),
    (rule("r : here X * X < bo -o a."), "X < bo", "this works on numbers, but here it meets a"),
    (rule("r : here X -o here (X + 1)."), "X + 1", "this works on numbers, but here it meets a"),
    (rule("r : here 3 -o a."), "3", "a numeral is not a `who`"),
    (rule('r : here "x" -o a.'), '"x"', "a string is not a `who`"),
    (rule("r : here X * n X -o a."), "X", "`X` is a `who`, but here a `nat`"),
    (rule("r : cash C -o n C."), "C", "`C` is a `int`, but here a `nat`"),
    (rule("r : a * -3 == N -o n N."), "N.", "`N` is a `int`, but here a `nat`"),
    (rule('r : here X * X == "x" -o a.'), '"x"', "a string is not a `who`"),
    (rule("r : a -o n -3."), "-3", "`-3` is not a `nat`"),
    (rule("r : a -o cash -x."), "-x", "unknown constructor `-x`"),
    (rule("r : n N -o n (max N)."), "max", "`max` takes 2 numbers"),
    (rule("r : ann -o a."), "ann", "`ann` is a constructor, but a predicate is needed here"),
    (rule("r [weight W] : a -o b."), "W", "`W` is in an option, but no premise gives it a value"),
    (item("context k = { here X }."), "X", "`X` is a variable, but a fact has none"),
    # Rules and clauses
    (rule("r t : a -o b."), "r t", "a rule or a clause has one name"),
    (item("a * b."), "a * b", "this is not a declaration, a rule or a clause"),
    (rule("a."), "a", "only rules can stand here"),
    (item("p : bwd. k [weight 2] : p <- p."), "weight", "a clause takes no options"),
    (item("here ann."), "here", "`here` is not `bwd`, so it has no clauses"),
    (rule("r [weight 1, weight 2] : a -o b."), "weight 2", "`weight` is given twice"),
    (rule("r [wait 2] : a -o b."), "wait", "unknown option `wait`"),
    (rule("r [priority high] : a -o b."), "high", "a priority is a whole number"),
    (rule("r : N > 2 -o b."), "N > 2", "`N` is never known here"),
    (rule("r : K in 1..N -o n K."), "K in", "`N` is never known here"),
    (rule("r : cash (C + 1) -o cash C."), "cash (C", "`C` is never known here"),
    (rule("r : K in 3 * (1..2) -o a."), "K in 3", "this is written `K in LOW..HIGH`"),
    ("go : action. stage s = { go -o (). }", "go", "`go` is an action, so it can only be"),
    (item("key : sense. #never key."), "key", "a pattern cannot read a sensor"),
    ("p : bwd. stage s = { $p -o (). }", "$p", "`$` is for facts, and `p` is `bwd`"),
    ("p : bwd. stage s = { () -o p. }", "p", "`p` is `bwd`, so no rule can make it"),
    (rule("r : N : nat -o n N."), "nat", "`nat` has endless values"),
    (rule("r : a * N : wat -o a."), "wat", "unknown type `wat`"),
    (rule("r : " + "~" * 101 + "a -o b."), "~a", "negations nest at most 100 deep"),
    (rule("r : a -o every { b }."), "every", "`every` holds one rule"),
    (rule('r : a -o "Hi" ann.'), "ann", 'narration is `"TEXT"` or `"TEXT" to PLAYER`'),
    (rule("r : a -o qui."), "qui", "only a link can change the stage"),
    (rule("r : $!a -o b."), "$!a", "a fact takes only one of `$` and `!`"),
    (rule("r : a * 3 -o b."), "3", "a number is not a premise"),
    (rule("r : (a, b) -o c."), "a, b", "premises are joined with `*`, not with commas"),
    (rule("r : a -o b -o c."), "b -o c", "a rule cannot hold another rule"),
    (rule("r : a -o ~b."), "~b", "this cannot be a conclusion"),
    # Stages, contexts, signatures and strategies
    (item("#never stage mane."), "stage mane", "unknown stage `mane`"),
    (item("#interactive mane."), "mane", "unknown stage `mane`"),
    (item("qui * stage main -o stage main * stage main."), "stage main.", "a link leads to one"),
    (item("context a = {}."), "a", "`a` is already the name of a predicate"),
    (item("context k = { a * b }."), "a * b", "this is not a fact"),
    (item("p : bwd. context k = { p }."), "p }", "`p` is `bwd`, and not part of a state"),
    (item("signature g = { a * b -o c. }"), "a * b", "a generative rule rewrites one nonterminal"),
    (item("signature g = { g. a -o b. }"), "a -o", "`a` is a predicate, so it cannot be a"),
    (item("signature g = { a. b. }"), "b.", "a signature has one seed"),
    (item("signature g = { k : g -o a. } #never g : b."), "g =", "there is already a signature or"),
    (item("signature g = { }"), "g", "the signature `g` is empty"),
    (item("strategy t = { a -o b. }"), "a -o b", "a strategy names the rule that it restricts"),
    (item("strategy t = { ~q. }"), "q", "no stage has a rule `q`"),
    # Players
    (rule("r [by N] : n N -o a."), "N]", "the players must be the values of a finite type"),
    (rule("r [by 1] : a -o b."), "1", "the players must be the values of a finite type"),
    (rule("r [by ann] : a -o b. t [by z] : b -o a."), "z", "`z` is a `nat`, but a `who` is needed"),
    (rule("r [by P] : a * ~here P -o b."), "P]", "`P` is in an option, but no premise gives it"),
    (item("k [by ann] : qui * stage main -o ()."), "k", "a link is always chance's move"),
    (item("#payoff P = 1 : a."), "P", "`P` is in the payoff, but its pattern gives it no value"),
    (item("#payoff P = P : here P."), "P :", "`P` is a `who`, but here a `whole number`"),
    (item("#secret here _ to P."), "P", "`P` follows `to`, but is not in the secret fact"),
    (item("p : bwd. #secret p."), "p.", "a secret is a fact of the state"),
    # Pictures, boards and captions
    (item('context k = { "x" }.'), '"x"', "a text here is a row of a picture, and the program"),
    (item(LEGEND + 'context k = { "xy" }.'), '"xy"', "no legend says what `y`, in column 1"),
    (item('#legend "xx" : a.'), "#legend", 'this is written `#legend "C" : FACTS.`'),
    (item(LEGEND + LEGEND), '"x"', 'there is already a legend entry named `"x"`'),
    (item('#legend "x" : n Z.'), "Z", "`Z` is a variable, but a legend has only X and Y"),
    (item('#legend "x" : "Hi".'), '"Hi"', "a legend entry stands for facts and nothing else"),
    (item('#legend "x" : here X.'), "here X", "this works on numbers, but here it meets a `who`"),
    (item("#board 3."), "#board", "this is written `#board COLUMNS ROWS.`"),
    (item("#board 3 3. #board 4 4."), "#board 4", "a program has one `#board`"),
    (item("#tile n X."), "#tile", "this is written `#tile FACT [column X, row Y"),
    (item('#tile n X [column X, glyph "x"].'), "#tile", "a tile needs a `column`, a `row`"),
    (item('#tile n X [column X, row Y, glyph "x"].'), "Y", "`Y` is not in the tile's fact"),
    (item('#tile n (X + 1) [column X, row 0, glyph "x"].'), "n (", "a tile draws a fact of"),
    (item('#tile n X [column X, row 0, fill "red;x"].'), '"red', "`red;x` is not a colour"),
    (item("#tile n X [column X, row 0, fill red, layr 1]."), "layr", "a tile has no option `layr`"),
    (item("#tile n X [column X, row 0, fill red, layer X]."), "X]", "a layer is a whole number"),
    (rule("r [caption go] : a -o b."), "go", "this must be a text in double quotes"),
    (rule('r [caption "{N}"] : a -o b.'), '"{N}"', "`N` is in an option, but no premise gives"),
    (rule("r [direction X] : here X -o b."), "X]", "this is not a direction"),
    (rule("r [from-row 1] : a -o b."), "from-row", "`from-column` and `from-row` go together"),
    # During play
    (
        WORDS + "p nat : bwd. p N <- N > 1. stage s = { r : p X -o n X. } #trace _ s {}.",
        "N > 1",
        "`p` is called with argument 1 unknown, so `N` is never known here",
    ),
    (INT + program("r : n N -o n (N * N).", "n 2"), "N * N", "this number has grown to more than"),
    (rule("r : K in 0..1000000 -o a."), "K in", "this interval holds more than 1,000,000 numbers"),
    (
        program("r : n N * N > 1 -o a.", "n ann"),
        "N > 1",
        "this needs a number, but was given `ann`",
    ),
]


@pytest.mark.parametrize(("text", "marked", "message"), ERRORS, ids=[case[2] for case in ERRORS])
def test_an_error(text, marked, message):
    found = [(error.message, error.text[error.column - 1 :]) for error in errors(text)]
    assert any(said.startswith(message) and at.startswith(marked) for said, at in found), found


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (item("qui * stage main * stage main -o ()."), "this link never fires"),
        (item("p : bwd. q : bwd. q <- $p."), "`$` is for facts, and `p` is `bwd`"),
        (item("#payoff P = 1 : here P."), "no rule has `by`, so `ann` is the only player"),
        (
            program("r [by ann] : a -o b.", "", "stage t = { u : b -o a. } #interactive t."),
            "this program has `by`, so `#interactive` has no effect and `u` is chance's move",
        ),
    ],
)
def test_a_warning(text, message):
    assert any(warning.message.startswith(message) for warning in parse(text).warnings)


def test_the_codes_in_the_source_are_those_that_have_a_wording():
    folder, texts, raised = Path(ceptre.__file__).parent, set(), set()
    for path in [*folder.glob("kernel/*.py"), *folder.glob("frontend/*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Constant):
                texts.add(node.value)
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("warn", "fault"):
                raised.update(a.value for a in node.args if isinstance(a, ast.Constant))
    assert raised <= messages.TEMPLATES.keys() | messages.FUNCTIONS.keys() <= texts


def test_checking_stops_after_a_hundred_errors():
    found = errors(program("r : a -o x.\n" * 150))
    assert (len(found), found[-1].hint) == (100, "checking stopped here, after 100 errors")


def test_a_context_that_doubles_at_each_line_is_refused(monkeypatch):
    monkeypatch.setattr("playproof.ceptre.kernel.contexts.MAX_FACTS", 3)
    [error] = errors(item("context k = {a, a}. context j = {k, k}."))
    assert error.message == "a context holds at most 3 facts"


def test_a_misspelt_context_is_guessed_only_where_a_context_may_stand():
    assert errors(item("context start = {}. context k = {strat}."))[0].hint.endswith("`start`?")
    assert errors(item("context start = {}. #never strat."))[0].hint.startswith("declare it")


@pytest.mark.parametrize("text", ["a : pred", "stage s = { a -o b. #trace _ s {}.", "; a : pred"])
def test_the_trusted_checker_refuses_what_the_full_one_does(text):
    with pytest.raises(InputError):
        check_program(Source(text))
    assert errors(text)


def test_facts_and_strategies_on_their_own_are_checked_too():
    checked = parse(program("r : here _ -o a.")).setting.program
    assert read_fact(checked, "!score ann 2.") == ("score", ("ann", 2), True)
    assert check_restriction(checked, Source("r : here bo -o a.")).names == {"r"}
    with pytest.raises(InputError, match="no stage has a rule `t`"):
        check_restriction(checked, Source("~t."))


def test_only_a_problem_that_is_never_played_drops_its_narration():
    stored = Field(parse(program('r : a -o "Hi".')).setup(), "problem")
    assert Problem.restore(stored).program.rules[0].conclusions == ()
    assert Setting.restore(stored).program.rules[0].conclusions[0].pieces == ("Hi",)
