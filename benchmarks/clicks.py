"""Times the page's answers, from the click until Chromium has shown the result.

Run it with `python benchmarks/clicks.py`. It needs the test dependencies and Chromium.
"""

import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import xlsxwriter

ROOT = Path(__file__).parents[1]
REPEATS = 5


def large_workbook(path, rows=100_000):
    draw = random.Random(1)
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Results")
        sheet.write_row(0, 0, ["Mix", "Cement", "Water", "Ash", "Sand", "Stone", "Age", "Slump", "Strength"])
        for row in range(1, rows + 1):
            mix = [draw.randint(low, low + 90) for low in (280, 140, 0, 650, 950)]
            results = [draw.randint(40, 120), round(20 * mix[0] / mix[1] + draw.gauss(0, 2), 1)]
            sheet.write_row(row, 0, [f"M{row}", *mix, draw.choice([7, 28, 56]), *results])
    return path


def measure(page, address, workbook, result, column):
    """The seconds that each step took, on the clock and in the server. The first two happen once."""
    seconds = {}
    server = next(own for own in psutil.Process().children() if "open" in own.cmdline())

    def now():
        return np.array([time.perf_counter(), sum(server.cpu_times()[:2])])

    def timed(step, act, shown):
        page.evaluate("document.querySelector('main').dataset.old = 1")
        began = now()
        act()
        page.wait_for_function("shown => document.querySelector(shown)", arg=shown, timeout=120_000)
        seconds.setdefault(step, []).append(now() - began)

    def click(selector):
        return lambda: page.eval_on_selector(selector, "element => element.click()")

    new, dialog = "main:not([data-old]) h1", "dialog[open]"
    page.goto(address)
    timed("Drop the workbook", lambda: page.set_input_files("[type=file]", workbook), new)
    page.check(f'[name=response][value="{result}"]')
    timed("Propose the study", click("button.main"), new)
    for repeat in range(REPEATS):
        timed("Open a row", click("#row-9"), dialog)
        page.keyboard.press("Escape")
        timed("Open a column", click(f"#column-{column}"), dialog)
        page.check(f"[name=role][value={'unused' if repeat % 2 else 'predictor'}]")
        timed("Change its role", click("dialog button.main"), new)
        if page.query_selector("#down"):
            timed("Turn to later rows", click("#down"), new)
            timed("Turn to later rows", click("#up"), new)
        timed("Go on to decide", click(".next a"), "#level")
        page.go_back()
    return seconds


if __name__ == "__main__":
    sys.path.append(str(ROOT / "tests"))
    from browsing import chromium, served

    with TemporaryDirectory() as scratch, served(Path(scratch, "project")) as address, chromium() as browser:
        for case in (
            (ROOT / "data/cubes-simulated.xlsx", "28 days", "J"),
            (large_workbook(Path(scratch, "large.xlsx")), "Strength", "H"),
        ):
            print(case[0].name)
            for step, each in measure(browser.new_page(bypass_csp=True), address, *case).items():
                print("  {:20} {:6.2f} s, server {:5.2f} s".format(step, *np.median(each, axis=0)))
