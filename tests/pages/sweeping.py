"""Finding things on the sweeper page."""

import json
from urllib.parse import urlsplit

from playwright.sync_api import expect

from playproof import sweeper
from tests.server.fixtures import Caller

CORNER = "sweeper 1\nboard\nn! n! n!\nn! x n!\nn n n\nmines 1\nrow 0: count mine 0"


def address(board):
    board = sweeper.parse(board) if isinstance(board, str) else board
    return "/sweeper#/code/" + sweeper.dumps(board, to="code").decode().strip()


def tile(page, row, column):
    return page.locator(f'[data-cell="{row} {column}"]').last


def shows(page, row, column, words):
    expect(tile(page, row, column)).to_have_accessible_name(f"Row {row}, column {column}: {words}")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def heading(page, name):
    return page.get_by_role("heading", name=name)


def idle(page):
    page.wait_for_selector('[aria-busy="false"]')


def player_of(page):
    token = json.loads(page.evaluate("localStorage['playproof.v1.player']"))
    return Caller(urlsplit(page.url).port, token)
