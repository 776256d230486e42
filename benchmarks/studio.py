"""How soon the studio answers, in a real Chromium against a real server on this machine.

    python benchmarks/studio.py [--quick]

Each time runs from the key or the click, as the browser stamps it, to the end of the first frame
that shows the answer. Pauses between inputs vary, so that some meet the graph being drawn.
The targets are for the 95th percentile.
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

LINES = 500
LONG_PLAY = 1000

# Resolves to the milliseconds from the next input until `shown()` holds and has been painted.
WATCH = """() => {
  const shown = () => %s;
  let since;
  for (const kind of ["keydown", "click"]) {
    addEventListener(kind, (event) => (since ??= event.timeStamp), { capture: true, once: true });
  }
  window.answered = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (since === undefined || !shown()) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - since)));
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
}"""


def program():
    """A trading game that never ends: 40 goods, 280 rules, and about 30 moves at each turn."""
    lines = ["nat : type.", "#builtin NAT nat.", "trader : type.", "town : type."]
    lines += [f"{name} : trader." for name in ("ana", "ben", "cy", "dee")]
    lines += [f"town{n} : town." for n in range(8)]
    lines += ["at trader town : pred.", "gold trader nat : pred.", "road town town : bwd."]
    lines += [f"road town{n} town{(n + step) % 8}." for n in range(8) for step in (1, 3)]
    lines += [f"good{n} trader : pred." for n in range(40)]
    lines += ["stage trade = {", '  walk : at T A * road A B -o at T B * "{T} walks to {B}.".']
    number = 0
    while len(lines) < LINES - 5:
        have, want, town = number % 40, (7 * number + 3) % 40, number // 40 % 8
        left = f"  deal{number} : $at T town{town} * good{have} T * gold T G"
        right = f' -o good{want} T * gold T (G + {number % 3}) * "{{T}} strikes a deal.".'
        lines += [left + right] if number % 2 else [left, "   " + right]
        number += 1
    traders = enumerate(("ana", "ben", "cy", "dee"))
    start = [
        f"at {name} town{n}, gold {name} 0, "
        + ", ".join(f"good{5 * k + n} {name}" for k in range(6))
        for n, name in traders
    ]
    lines += ["}", "#interactive trade.", f"#trace _ trade {{ {', '.join(start)} }}."]
    return "\n".join(lines + [""] * (LINES - len(lines)))


@contextmanager
def studio():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        command = [sys.executable, "-m", "playproof", "serve", "--port", "0"]
        server = subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True)
        try:
            words = (word for line in server.stderr for word in line.split())
            address = next(word for word in words if word.startswith("http://")).rstrip(",.")
            found = shutil.which("chromium") or shutil.which("chromium-headless-shell")
            path = os.environ.get("PLAYPROOF_CHROMIUM") or found
            browser = playwright.chromium.launch(executable_path=path)
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(f"{address}/studio")
            yield page
        finally:
            server.terminate()
            server.wait()


def timed(page, act, shown):
    page.wait_for_timeout(random.uniform(20, 400))
    page.evaluate(WATCH % shown)
    act()
    return page.evaluate("answered")


def says(selector, text):
    return f"document.querySelector({selector!r}).textContent.includes({text!r})"


def clicking(page, locator):
    """The place is found beforehand, so that finding it is not timed and does not wait."""
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return lambda: page.mouse.click(box["x"] + 8, box["y"] + box["height"] / 2)


def steps(page):
    return int(page.locator(".state header span").inner_text().split()[-2].replace(",", ""))


def typing(page, count):
    """Each error is a new text, so no cache has seen it."""
    page.get_by_role("textbox", name="The rules").click()
    page.keyboard.press("ControlOrMeta+End")
    times = []
    for number in range(count):
        page.keyboard.insert_text(f"% {number}\n")
        mark = "document.querySelector('.cm-lintRange-error')"
        times.append(timed(page, lambda: page.keyboard.press("x"), mark))
        page.keyboard.press("Backspace")
        page.locator(".problems").get_by_text("No errors").wait_for()
    return times


def moving(page, count):
    times = []
    for _ in range(count):
        move = clicking(page, page.locator(".moves li .move").nth(random.randrange(8)))
        times.append(timed(page, move, says(".state header", f" {steps(page) + 1:,} step")))
    return times


def asking(page, count):
    times = []
    for number in range(count):
        fact = page.locator(".fact:not(.lost)", has_text="gold").nth(number % 4)
        name = fact.inner_text().rstrip("+")
        lit = f"document.querySelector('.node.chosen')?.textContent === {name!r}"
        times.append(timed(page, clicking(page, fact), lit))
    return times


def undoing(page, count):
    undo = clicking(page, page.get_by_role("button", name="Undo"))
    return [
        timed(page, undo, says(".state header", f" {steps(page) - 1:,} step")) for _ in range(count)
    ]


def report(name, times, target=None):
    high = statistics.quantiles(times, n=20, method="inclusive")[-1]
    verdict = f"; target {target} ms {'met' if high <= target else 'MISSED'}" if target else ""
    print(
        f"{name:44} median {statistics.median(times):4.0f} ms, 95% {high:4.0f} ms, "
        f"most {max(times):4.0f} ms{verdict}",
        flush=True,
    )


def main():
    count = 10 if "--quick" in sys.argv else 40
    random.seed(1)
    with studio() as page:
        page.get_by_role("button", name="Open").click()
        file = {"name": "trade.cep", "mimeType": "text/plain", "buffer": program().encode()}
        page.get_by_label("Choose a file").set_input_files(file)
        page.get_by_role("button", name="walk ana").first.wait_for()
        report(f"An error while typing, {LINES} lines", typing(page, count), 300)
        report("A move, early in a play", moving(page, count), 100)

        page.get_by_label("Pace of autoplay").select_option("Turbo")
        page.get_by_role("button", name="Autoplay").click()
        while steps(page) < LONG_PLAY:
            page.wait_for_timeout(100)
        page.get_by_role("button", name="Pause").click()
        page.locator(".panes[aria-busy=false]").wait_for()
        late = f"after {steps(page):,} steps"
        report(f"A move, {late}", moving(page, count), 100)
        report(f"Undo, {late}", undoing(page, count // 2), 100)
        report(f"Why a fact holds, drawn, {late}", asking(page, count // 2))
        report(f"An error while typing, {late}", typing(page, count // 2), 300)
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
