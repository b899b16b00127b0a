"""The static site in Chromium, from a subfolder of a plain file server."""

import io
import json
import shutil
import zlib

import pytest
from conftest import need
from driving import (
    PHONE,
    U_U_X,
    area,
    button,
    cell,
    chromium,  # noqa: F401
    click,
    covered,
    download,
    draw_dominoes,
    expect,
    field,
    keys,
    link_to,
    notice,
    outcome,
    pick,
    press,
    share,
    solve,
    state,
    total,
    upload,
    visit,  # noqa: F401
)
from served import ENDLESS, built_site, eventually, hosting

# Counts the workers that are started, and those that are ended.
WATCH_WORKERS = """
    window.workers = { started: 0, ended: 0, all: [] };
    window.Worker = class extends Worker {
        constructor(...args) { super(...args); workers.started++; workers.all.push(this); }
        terminate() { super.terminate(); workers.ended++; }
    };
"""


@pytest.fixture(scope="module")
def page_server():
    with hosting(built_site()) as running:
        yield running


def load(page, name, content):
    upload(page, f"{name}.toml", content)
    expect(field(page, "Puzzle name")).to_have_value(name)


@pytest.mark.slow
def test_its_size():
    files = [path for path in built_site().rglob("*") if path.is_file()]
    assert sum(len(zlib.compress(path.read_bytes(), 1)) for path in files) <= 16e6


def test_the_main_paths(visit, tmp_path):  # noqa: F811
    from PIL import Image

    page = visit()
    draw_dominoes(page)
    total(page, 3)
    solve(page)
    with Image.open(io.BytesIO(download(page, "PNG", tmp_path).read_bytes())) as image:
        assert image.format == "PNG" and len(image.getcolors(10**6)) > 3
    link = share(page)
    pick(page, "pentominoes")
    total(page, "9,356")
    pick(page, "burr")
    solve(page)
    press(page, "Take apart")
    expect(page.locator("#outcome h2")).to_contain_text("It comes apart")
    assert download(page, "SVG", tmp_path).read_text().startswith("<svg")
    assert "<li>Slide" in download(page, "A viewer that works offline", tmp_path).read_text()
    press(page, "Download")
    expect(button(page, "STL")).to_be_disabled()
    expect(page.locator("#download-dialog")).to_contain_text("gpusolve convert")
    keys(page, "Escape")
    load(page, "orange", 'board = "2x1"\n[pieces]\nD = { shape = "##", colour = "orange" }\n')
    assert state(page, "puzzle.pieces[0].colour") == "#ffa500"
    assert download(page, "BurrTools", tmp_path).read_bytes().startswith(b"\x1f\x8b")
    page.goto(link)
    area(page, "Pieces: 6 cells. Board: 6 cells")
    from_serve = "http://127.0.0.1:8737/" + link_to(state(page, "puzzle") | {"name": "Sent"})
    press(page, "Share")
    field(page, "Another link").fill(from_serve)
    keys(page, "Enter")
    expect(field(page, "Puzzle name")).to_have_value("Sent")


def test_a_toy_is_set_up_while_the_solver_loads(visit):  # noqa: F811
    hold_back = """
        const gate = new Promise((resolve) => { window.arrive = resolve; }), plain = fetch;
        window.fetch = async (url, ...rest) => (url.endsWith(".bin") && await gate, plain(url, ...rest));
    """
    page = visit(script=hold_back, **PHONE)
    expect(page.get_by_role("progressbar", name="Loading the solver")).to_be_in_viewport()
    button(page, "A-Puzzle-A-Day").tap()
    area(page, "Pieces: 41 cells")
    for key in ("0,0", "3,5"):
        cell(page, key).tap()
    button(page, "Hint").tap()
    page.evaluate("arrive()")
    expect(outcome(page, "Hint")).to_be_in_viewport()
    expect(covered(page)).not_to_have_count(0)
    expect(page.locator("#loading")).to_be_hidden()


def test_cancel_keeps_the_worker_and_a_crash_loses_nothing(visit):  # noqa: F811
    page = visit(script=WATCH_WORKERS)
    load(page, "endless", ENDLESS)
    press(page, "Count")
    expect(page.locator("#outcome progress")).to_be_visible()
    page.wait_for_timeout(1000)
    press(page, "Cancel")
    outcome(page, "Cancelled")
    load(page, "uux", U_U_X)
    total(page, 1)
    page.wait_for_timeout(2500)  # after which a worker that had not stopped would be ended
    assert page.evaluate("workers.ended") == 0

    load(page, "endless", ENDLESS)
    press(page, "Count")
    page.evaluate("workers.all.forEach((each) => each.onmessage({ data: { broken: 'out of memory' } }))")
    expect(page.locator("#outcome")).to_contain_text("lack of memory")
    expect(field(page, "Puzzle name")).to_have_value("endless")
    load(page, "uux", U_U_X)
    total(page, 1)


def test_it_works_offline_and_takes_a_new_version_whole(visit, tmp_path):  # noqa: F811
    shutil.copytree(built_site(), folder := tmp_path / "puzzles")
    [old] = folder.glob("gpusolve-*")
    new = folder / "gpusolve-000000000000"
    with hosting(folder) as host:
        page = visit(host.url)
        eventually(lambda: page.evaluate("Boolean(navigator.serviceWorker.controller)"))
        manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
        assert not manifest["errors"] and json.loads(manifest["data"])["display"] == "standalone"
        old.rename(new)
        for name in ("index.html", "manifest.json"):
            (folder / name).write_text((folder / name).read_text().replace(old.name, new.name))
        page.reload()
        click(page, "0,0")
        fetched = page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
        assert any(new.name in name for name in fetched) and not any(old.name in name for name in fetched)
        shutil.rmtree(folder)
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.context.set_offline(True)
        page.reload()  # the version that was kept is whole
        pick(page, "soma")
        total(page, "11,520")
        expect(notice(page)).to_be_hidden()


@pytest.mark.slow
def test_a_page_that_is_not_ours_is_not_replaced(cli, tmp_path):
    need("ziglang"), need("msgspec")
    (tmp_path / "index.html").write_text("mine")
    result = cli("site", tmp_path)
    assert result.exit_code == 2 and "not written by gpusolve" in result.output
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
