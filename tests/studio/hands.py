"""What a designer does on the studio's page, for the browser tests."""

import re

from playwright.sync_api import expect


def button(within, name):
    return within.get_by_role("button", name=name, exact=isinstance(name, str))


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def editor(page):
    return page.get_by_role("textbox", name="The rules")


def panel(page, name):
    button(page.get_by_role("group", name="Panel"), name).click()


def write(page, text):
    editor(page).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


def open_file(page, text, name="game.cep", encoding="utf-8"):
    button(page, "Open").click()
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode(encoding)}
    page.get_by_label("Choose a file").set_input_files(file)
    expect(page.get_by_label("File name")).to_have_value(name)


def move(page, label, steps):
    button(region(page, "Moves"), re.compile(rf"^{label} \d")).click()
    expect(region(page, "State")).to_contain_text(f", {steps} step")


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.suggested_filename, download.value.path().read_text(encoding="utf-8")
