"""Runs `adequa open`, and works its page in Chromium as a user would."""

import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright
from programs import require
from projects import ADEQUA

BUILD_MILLISECONDS = 300_000


@contextmanager
def served(folder, *options, adequa=ADEQUA):
    """The address that the command prints. The server is killed afterwards."""
    command = [*adequa, "open", "--no-browser", "--directory", str(folder), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


@contextmanager
def chromium():
    program = require("chromium", "chromium-browser")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def press(page, name):
    """Clicks a button, and waits for the answer."""
    page.get_by_role("button", name=name, exact=True).click()
    expect(page.locator("[aria-busy]")).to_have_count(0)


def start(page, address, workbook, *results):
    """From the first screen to the sheet, or to the questions if there are any."""
    page.goto(address)
    page.get_by_label("Drop a workbook here").set_input_files(workbook)
    for result in results:
        page.locator(f'[name=response][value="{result}"]').check()
    press(page, "Continue")


def decide(page, *formats):
    """From the sheet to the start of a build in just these formats."""
    page.get_by_role("link", name="go on to decide").click()
    expect(page.get_by_role("button", name="Build the report")).to_be_visible()
    for box in page.locator("[name=formats]").all():
        box.set_checked(box.get_attribute("value") in formats)
    press(page, "Build the report")


def download(page, label):
    """Waits for the build, and returns the bytes of one of its files."""
    expect(page.locator("#progress")).to_have_count(0, timeout=BUILD_MILLISECONDS)
    assert page.locator(".downloads").count(), page.inner_text("main")
    with page.expect_download() as started:
        page.locator(".downloads").get_by_role("link", name=label).click()
    return started.value.path().read_bytes()


def workbook_to_word(page, address, workbook, *results):
    """The whole way with the page's own guesses, for a workbook that leaves no doubt."""
    start(page, address, workbook, *results)
    decide(page, "docx")
    return download(page, "Word")
