"""An exported game in a second browser. Only one Playwright can run at a time, so this is apart."""

from playwright.sync_api import sync_playwright

from playproof.ceptre import export_html, parse
from tests.pages.test_export import STONES, win_stones


def test_a_game_is_won_in_firefox(tmp_path, program_on_path):
    path = tmp_path / "stones.html"
    path.write_text(export_html(parse(STONES)), encoding="utf-8")
    program = program_on_path("firefox-esr")
    with sync_playwright() as playwright:
        firefox = playwright.firefox.launch(
            channel="moz-firefox",  # an ordinary Firefox, driven by WebDriver BiDi
            executable_path=program,
            args=["--offline"],
            firefox_user_prefs={"network.dns.disabled": True},
        )
        page = firefox.new_page()
        page.set_default_timeout(60_000)
        page.goto(path.as_uri())
        win_stones(page)
        firefox.close()
