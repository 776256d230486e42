"""The studio, as a designer uses it."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from playproof.proof.certificate import Certificate
from playproof.verify import verify
from tests.studio.hands import button, downloaded, editor, move, open_file, panel, region, write
from tests.studio.programs import COUNTER, ECHO, GUESS, MARKET

SAMPLES = sorted((Path(__file__).parents[1] / "samples").glob("studio-storage-*.json"))


def test_write_mend_play_and_ask_why(open_page, audit):
    page = open_page("/studio")
    expect(region(page, "Moves")).to_contain_text("bring_up cooking")
    audit(page, "studio-start")

    write(page, MARKET.replace("toss : coin -o luck", 'toss : coin -o "🙂" * luk'))
    expect(region(page, "Problems")).to_contain_text("did you mean luck?")
    expect(page.locator(".cm-lintRange-error")).to_have_text("luk")
    expect(page.locator(".cep-arrow").first).to_have_text("-o")
    audit(page, "studio-error")

    button(page, re.compile("^error 4:")).click()
    for _ in "luk":
        page.keyboard.press("Delete")
    page.keyboard.type("lu")
    page.get_by_role("option", name=re.compile("^luck")).click()
    expect(region(page, "Problems")).to_have_text("No errors")

    expect(button(page, "buy 66.7%")).to_be_visible()
    move(page, "buy", 1)
    expect(page.locator(".fact.gained")).to_have_text(["bun+"])
    expect(page.locator(".fact.lost")).to_have_text(["coin ×1−2"])
    expect(region(page, "Timeline")).to_contain_text("You buy a bun.")
    page.get_by_label("Ask why a rule cannot fire").select_option("eat")
    expect(region(page, "Moves")).to_contain_text("no fact matches luck")
    move(page, "toss", 2)
    expect(page.locator(".node.step")).to_have_text(["1. buy", "2. toss"])

    button(region(page, "State"), "bun").click()
    expect(region(page, "Causes")).to_contain_text("bun rests on 1 of 2 steps")
    expect(page.locator(".node.step.faded")).to_have_text(["2. toss"])
    expect(page.locator(".timeline .cause code")).to_have_text(["buy"])
    audit(page, "studio-why")

    _, text = downloaded(page, button(page, "Save the play's certificate"))
    assert "a play of 2 steps" in verify(Certificate.parse(text)).claim


def test_undo_branches_and_a_play_that_outlives_edits_and_reloads(open_page):
    page = open_page("/studio")
    open_file(page, MARKET.replace("\n", "\r\n"), encoding="utf-16")
    state, lines = region(page, "State"), page.get_by_label("Line of play")
    for steps, label in ((1, "buy"), (2, "toss"), (4, "eat")):
        move(page, label, steps)
    expect(region(page, "Moves")).to_contain_text("The play is over")
    button(page, "Undo").click()
    expect(state).to_contain_text("2 steps")
    button(page, "Redo").click()
    expect(state).to_contain_text("4 steps")

    button(page, "0 The start").click()
    expect(state).to_contain_text("0 steps")
    move(page, "toss", 1)
    expect(lines.locator("option")).to_have_text(["Play 1 (4)", "Branch 2 (1)"])
    lines.select_option(index=0)
    expect(state).to_contain_text("4 steps")

    write(page, MARKET.replace("bun * luck", "bun * bun"))
    expect(page.get_by_text("this play stops here")).to_contain_text("eat does not match")
    expect(state).to_contain_text("2 steps")
    edited = MARKET.replace("lucky bite", "tasty bite")
    write(page, edited)
    expect(region(page, "Timeline")).to_contain_text("A tasty bite.")
    page.keyboard.insert_text("% unsaved")
    page.reload()
    expect(state).to_contain_text("4 steps")
    assert downloaded(page, button(page, "Save")) == ("game.cep", edited + "% unsaved")

    button(page, "Open").click()
    button(page, re.compile("^skirmish.cep")).click()
    expect(region(page, "Moves")).to_contain_text("strike")
    button(page, "Open").click()
    button(page, re.compile("^game.cep")).click()
    expect(editor(page)).to_contain_text("% unsaved")


def test_no_tab_loses_what_another_has_played_or_typed(open_page):
    first = open_page("/studio")
    open_file(first, MARKET)
    move(first, "toss", 1)
    second = first.context.new_page()
    second.goto("/studio")
    expect(region(second, "State")).to_contain_text("1 step")
    move(first, "buy", 2)
    move(second, "toss", 2)
    write(first, MARKET.replace("a bun.", "a roll."))
    expect(editor(second)).to_contain_text("a roll.")
    expect(region(first, "Timeline")).to_contain_text("a roll.")
    second.close()

    # Writes that this tab hears nothing of, as if it had been asleep: many plays, and a text.
    first.evaluate("""() => {
        const id = JSON.parse(localStorage["playproof.v1.studio.open"])
        const key = `playproof.v1.studio.draft.${id}`
        localStorage[key] = JSON.stringify({ name: "game.cep", text: "% other", changed: 1 })
        for (let n = 2; n < 14; n++) {
            const line = { name: `Play ${n}`, never: [], moves: ["buy"], made: Date.now() + n }
            localStorage[`playproof.v1.studio.line.${id}.${n}`] = JSON.stringify(line)
        }
    }""")
    write(first, MARKET)
    expect(first.get_by_text("Another tab had changed")).to_contain_text("game-2.cep")
    first.reload()
    expect(region(first, "State")).to_contain_text("2 steps")
    button(first, "New play").click()
    expect(region(first, "State")).to_contain_text("0 steps")
    move(first, "buy", 1)
    lines = first.get_by_label("Line of play").locator("option")
    expect(lines).to_have_text(["Play 1 (2)"] * 2 + [f"Play {n} (1)" for n in range(2, 15)])
    first.once("dialog", lambda dialog: dialog.accept())
    button(first, "Delete this play").click()
    expect(lines).to_have_count(14)


def test_a_play_and_a_report_keep_to_their_trace(open_page):
    page = open_page("/studio")
    two = MARKET + "#trace _ market { bun, luck }.\n"
    open_file(page, two)
    move(page, "buy", 1)
    panel(page, "Balance")
    button(page, "Run").click()
    expect(page.locator(".run-with")).to_contain_text("from trace 1: 1,000 plays, seed 1")

    page.get_by_label("The trace to start from").select_option("2")
    expect(page.get_by_text("This report is of another trace")).to_be_visible()
    write(page, two.replace("a bun.", "a roll."))
    expect(page.get_by_text("The rules have changed since this report")).to_be_visible()
    button(page, "Run").click()
    # From the first trace some plays break an invariant, and from the second none does.
    cells = page.get_by_role("row", name="sold_out").get_by_role("cell")
    expect(cells).to_contain_text(["100%", "100%", "within noise"])
    expect(page.locator(".run-with")).to_contain_text("from trace 2")

    # The server stops in the middle of its answer.
    page.evaluate("""() => {
        const [real, start] = [fetch, (stream) => stream.error(new TypeError("network error"))]
        window.fetch = async (address, options) => address.endsWith("/balance")
            ? new Response(new ReadableStream({ start })) : real(address, options)
    }""")
    button(page, "Run").click()
    expect(page.get_by_role("alert")).to_have_text("The server cannot be reached.")

    panel(page, "Play")
    move(page, "eat", 2)
    page.reload()
    expect(page.locator(".timeline li code")).to_have_text(["eat", "shut"])
    page.get_by_label("The trace to start from").select_option("1")
    expect(page.locator(".timeline li code")).to_have_text(["buy"])


def test_autoplay_makes_a_long_play_that_stays_small_on_the_page(open_page):
    page = open_page("/studio")
    open_file(page, COUNTER.replace("#trace _", "#trace 1000"))
    page.get_by_label("Pace of autoplay").select_option("Turbo")
    button(page, "Autoplay").click()
    expect(region(page, "Moves")).to_contain_text("its limit of steps")
    button(page, re.compile("^count 1000")).click()
    expect(region(page, "Causes")).to_contain_text("rests on 1,000 of 1,000 steps")
    assert page.locator(".play *").count() < 1500
    page.get_by_label("Moves made").fill("500")
    expect(page.locator(".fact.gained")).to_have_text(["count 500+"])

    open_file(page, ECHO, "echo.cep")
    page.get_by_label("Input for hear").fill("yes")
    page.keyboard.press("Enter")
    move(page, "listen yes", 1)


def test_a_balance_report_is_compared_with_the_one_before_the_edit(open_page, audit):
    page = open_page("/studio")
    open_file(page, GUESS)
    button(page, "Balance").click()
    page.get_by_label("Plays", exact=True).fill("10000000")
    button(page, "Run").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    button(page, "Cancel").click()
    page.get_by_label("Plays", exact=True).fill("400")
    button(page, "Run").click()
    won = page.get_by_role("row", name="won")
    expect(won).to_contain_text(re.compile(r"4\d[.\d]*% to 5\d[.\d]*%$"))

    # Chance now always hides heads, and a strategy may know it.
    rigged = GUESS.replace(
        "* S : side -o stage reveal * secret S", "-o stage reveal * secret heads"
    )
    write(page, rigged)
    expect(page.get_by_text("The rules have changed")).to_be_visible()
    button(page, "Add a strategy").click()
    page.get_by_role("combobox", name="Strategy").select_option("Tree search")
    page.get_by_label("Plays", exact=True).fill("100")
    page.get_by_label("A pattern to follow").fill("called _")
    button(page, "Run").click()
    expect(won.get_by_role("cell")).to_have_text(
        ["100%96.3% to 100%", re.compile(r"^[3-6]\d%"), re.compile(r"^\+\d\d\.0 up")]
    )
    expect(page.locator(".chart svg")).to_have_count(3)
    won.scroll_into_view_if_needed()
    audit(page, "studio-balance")
    page.set_viewport_size({"width": 375, "height": 720})
    audit(page, "studio-balance")


def test_a_counterexample_loads_into_the_timeline(open_page, audit):
    page = open_page("/studio")
    open_file(page, MARKET)
    button(page, "Invariants").click()
    glut, spendthrift = (page.get_by_role("article", name=n) for n in ("glut", "spendthrift"))
    expect(glut.get_by_role("status")).to_have_text("proved")
    expect(spendthrift.get_by_role("status")).to_have_text("violated")
    assert verify(Certificate.parse(downloaded(page, button(glut, "Certificate"))[1])).valid
    button(spendthrift, "Replay 2 moves").click()
    expect(region(page, "Moves")).to_contain_text("This state violates spendthrift")
    expect(page.locator(".timeline li code")).to_have_text(["toss", "toss"])

    button(page, "Invariants").click()
    page.get_by_label("Can a play ever reach").fill("bun * sold_out")
    button(page, "Ask").click()
    button(page.get_by_role("article", name="bun * sold_out"), "Ask the crowd").click()
    replay = button(region(page, "Questions for the crowd"), "Replay the counterexample")
    expect(replay).to_be_visible()
    audit(page, "studio-invariants")
    page.set_viewport_size({"width": 375, "height": 720})
    audit(page, "studio-invariants")
    replay.click()
    expect(region(page, "Moves")).to_contain_text("This state violates bun * sold_out")

    page.set_viewport_size({"width": 1280, "height": 800})
    write(page, MARKET.replace("sold_out", "shut_down"))
    expect(page.get_by_text("no longer fits the rules")).to_contain_text("bun * sold_out")
    expect(region(page, "State")).to_contain_text("shut_down")
    panel(page, "Invariants")
    expect(region(page, "Questions for the crowd")).to_contain_text("about earlier rules")


def test_a_playtester_plays_by_a_link_and_the_designer_sees_it(open_page, audit):
    page = open_page("/studio")
    open_file(page, MARKET, "<i>market.cep")
    button(page, "Playtest").click()
    button(page, "Make a link").click()
    link = page.get_by_role("link", name="/playtest#").first.inner_text()

    tester = open_page(link, phone=True)
    expect(tester.get_by_role("heading", level=1)).to_have_text("<i>market")
    button(tester, "Buy").tap()
    expect(tester.get_by_role("log")).to_contain_text("You buy a bun.")
    tester.reload()
    expect(tester.get_by_role("log")).to_contain_text("You buy a bun.")
    audit(tester, "playtest")
    button(tester, "Pass").click()
    expect(tester.locator(".pp-headline")).to_have_text("The end")
    tester.get_by_label("A note for the designer").fill("<b>Too short</b>")
    button(tester, "Send").tap()
    expect(tester.get_by_text("Sent.")).to_be_visible()
    tester.set_viewport_size({"width": 1280, "height": 800})
    audit(tester, "playtest")

    # Rules with an error are not shared, and do not hide the links that there are.
    write(page, MARKET + "oops")
    page.reload()
    panel(page, "Playtest")
    expect(page.get_by_text("first mend the errors")).to_be_visible()
    expect(button(page, "Make a link")).to_be_disabled()

    # The play opens under the rules that it was made in, and the edit is kept too.
    with page.expect_response(lambda reply: reply.url.endswith("/check")) as checked:
        write(page, GUESS)
    checked.value.finished()
    row = page.get_by_role("row", name="<b>Too short</b>")
    expect(row).to_contain_text("3 moves, finished")
    for size in ({"width": 375, "height": 720}, {"width": 1280, "height": 800}):
        page.set_viewport_size(size)
        audit(page, "studio-playtests")
    button(row, "Replay").click()
    expect(page.locator(".timeline li code")).to_have_text(["buy", "(quiesce)", "shut"])
    expect(page.get_by_text("made under other rules")).to_contain_text("<i>market-2.cep")
    button(page, "Back to <i>market.cep").click()
    expect(editor(page)).to_contain_text("heads")
    page.get_by_label("File name").fill("")
    button(page, "Open").click()
    expect(page.get_by_role("dialog")).to_contain_text("untitled.cep")
    audit(page, "studio-open")


def test_on_a_phone_and_behind_a_proxy_the_studio_asks_for_the_token(open_page, audit, owner_token):
    page = open_page("/healthz", phone=True, refusals=[404])
    page.set_extra_http_headers({"X-Forwarded-For": "192.0.2.7"})
    page.goto("/studio")
    for token in ("wrong ☃", owner_token):
        page.get_by_label("Owner's token").fill(token)
        button(page, "Sign in").tap()
        if token != owner_token:
            expect(page.get_by_role("alert")).to_have_text("That is not the owner's token.")
            audit(page, "studio-token")
    button(page, re.compile("bring_up cooking")).tap()
    expect(page.locator(".node.step").first).to_have_text("1. bring_up cooking")
    audit(page, "studio-start")
    button(page, re.compile("^Show the rule")).first.tap()
    expect(page.locator(".cm-activeLine")).to_contain_text("bring_up [caption")
    audit(page, "studio-rules")
    button(page, "Open").tap()
    audit(page, "studio-open")
    button(page, "Close").tap()


@pytest.mark.parametrize("full", [False, True], ids=["stored-sample", "full-storage"])
def test_what_the_browser_keeps(open_page, full):
    page = open_page("/healthz", refusals=[404])
    for sample in SAMPLES:
        page.evaluate("(kept) => Object.assign(localStorage, kept)", json.loads(sample.read_text()))
    page.goto("/studio")
    expect(page.locator(".timeline li code")).to_have_text(["buy", "toss"])
    if full:
        page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
        write(page, GUESS)
        expect(page.get_by_role("alert")).to_contain_text("cannot keep the draft")
    else:
        button(page, "Balance").click()
        expect(page.get_by_role("row", name="sold_out")).to_be_visible()
        button(page, "Invariants").click()
        expect(page.get_by_role("article", name="bun * luck", exact=True)).to_be_visible()
        page.reload()
        expect(page.get_by_label("Line of play").locator("option")).to_have_text(["Play 1 (2)"])
        button(page, "Open").click()
        button(page, re.compile("^pawns.cep")).first.click()
        expect(region(page, "State")).to_contain_text("4 steps")
        expect(page.get_by_label("Who plays black")).to_have_value("best")
