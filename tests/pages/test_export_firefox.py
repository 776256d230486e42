"""An exported game in Firefox. Playwright needs its own build of that, so this uses Marionette,
the remote control that every Firefox has: each message is its length, a colon and JSON."""

import json
import socket
import subprocess
import time

import pytest

from playproof.ceptre import export_html, parse
from tests.pages.test_export import STONES

PATIENCE = 120  # seconds
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True}


def receive(stream):
    length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
    return json.loads(stream.read(int(length)))


def port_of(profile):
    """Firefox picks a free port, and writes it down once it listens."""
    note, deadline = profile / "MarionetteActivePort", time.monotonic() + PATIENCE
    while not (note.exists() and note.read_text()):
        assert time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.1)
    return int(note.read_text())


@pytest.fixture
def firefox(tmp_path, program_on_path):
    """Sends one WebDriver command to a Firefox that is offline, and gives the reply."""
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items())
    (tmp_path / "user.js").write_text("\n".join(lines))
    options = ["--headless", "--offline", "--no-remote", "--marionette", "--profile", tmp_path]
    process = subprocess.Popen([program_on_path("firefox-esr"), *options])
    try:
        link = socket.create_connection(("127.0.0.1", port_of(tmp_path)), 2 * PATIENCE)
        with link, link.makefile("rb") as stream:

            def send(command, **arguments):
                message = json.dumps([0, 0, f"WebDriver:{command}", arguments])
                link.sendall(f"{len(message)}:{message}".encode())
                _, _, error, reply = receive(stream)
                assert error is None, error
                return reply

            receive(stream)
            send("NewSession", timeouts={"implicit": 1000 * PATIENCE})
            yield send
    finally:
        process.terminate()
        process.wait()


def test_a_game_is_won_against_the_computer(firefox, tmp_path):
    def find(selector):
        [element] = firefox("FindElement", using="css selector", value=selector)["value"].values()
        return element

    page = tmp_path / "stones.html"
    page.write_text(export_html(parse(STONES)), encoding="utf-8")
    firefox("Navigate", url=page.as_uri())
    firefox("ElementClick", id=find('[data-spot="column d"]'))
    firefox("ElementClick", id=find('[data-spot="column a"]'))
    assert firefox("GetElementText", id=find(".pp-over .pp-headline"))["value"] == "You win!"
