"""The switches for the named rules, and how the page keeps them."""

import pytest
from driving import download, expect, open_file, share, total

import gpusolve

pytest_plugins = ["driving"]
pytestmark = pytest.mark.slow

DOMINOES = 'board = "6x5"\nrules = ["fault-free"]\npieces = { D = { shape = "##", amount = "any" } }\n'


def test_rules_are_switched_stored_shared_and_downloaded(page, visit, tmp_path):
    open_file(page, "faultless.toml", DOMINOES)
    total(page, 6)
    page.get_by_text("Rules: fault-free").click()
    page.get_by_label("No straight cut").uncheck()
    page.get_by_label("No four pieces meet").check()
    total(page, 2)
    assert gpusolve.load(download(page, "TOML", tmp_path)).rules == ("no-crossroads",)
    total(visit(share(page)), 2)
    page.reload()
    page.get_by_text("Rules: no-crossroads").click()
    page.get_by_label("No two pieces touch").check()
    expect(page.locator("#gaps")).to_be_checked()
    expect(page.locator("#gaps")).to_be_disabled()
