"""Solids in 3D, plans, and the file of a plan."""

import re

import pytest
from driving import (
    PHONE,
    button,
    download,
    expect,
    field,
    keys,
    line,
    middle,
    open_file,
    outcome,
    pick,
    press,
    solve,
    touch,
)
from served import eventually

pytest_plugins = ["driving"]
pytestmark = pytest.mark.slow

NO_WEBGL = "HTMLCanvasElement.prototype.getContext = () => null"
TWO_BLOCKS = 'grid = "cube"\nboard = "3x1x1"\n[pieces]\n"</script>" = "##"\nB = "#"\n'
PAINTED = """canvas => new Promise((resolve) => requestAnimationFrame(() => {
    const gl = canvas.getContext("webgl");
    const bytes = new Uint8Array(4 * canvas.width * canvas.height);
    gl.readPixels(0, 0, canvas.width, canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    const pixels = new Uint32Array(bytes.buffer).filter(Boolean);
    resolve({ area: pixels.length, digest: pixels.reduce((sum, pixel) => (sum * 31 + pixel) | 0, 0) });
}))"""


def painted(page):
    return page.locator(".viewer canvas").evaluate(PAINTED)


def words(page):
    return page.locator(".player .move")


def test_turn_zoom_explode_and_hide(page):
    pick(page, "soma")
    solve(page)
    first = painted(page)
    seen = {first["digest"]}

    def changed():
        now = painted(page)
        assert now["digest"] not in seen and now["area"]
        seen.add(now["digest"])
        return now["area"]

    x, y = middle(page.locator(".viewer canvas"))
    page.mouse.click(x + 30, y + 10)
    expect(page.locator(".chips [aria-pressed=false]")).to_have_count(1)
    changed()
    page.locator(".chips [aria-pressed=false]").click()
    assert painted(page) == first
    page.mouse.move(x, y), page.mouse.down(), page.mouse.move(x + 40, y + 20), page.mouse.up()
    turned = changed()
    keys(page, "-")
    assert changed() < turned
    for key in ("ArrowLeft", "e"):
        keys(page, key)
        changed()
    press(page, "Reset the view")
    assert painted(page) == first


@pytest.mark.parametrize(
    "name",
    [
        "burrtools/BallRoom.xmpuzzle",
        "burrtools/Prisgon.xmpuzzle",
        "burrtools/DiagonalCube.xmpuzzle",
        "solid/FourPieceTetrahedron.xmpuzzle",
    ],
)
def test_every_solid_grid(page, samples, name):
    open_file(page, (samples / name).name, (samples / name).read_bytes())
    solve(page)
    whole = painted(page)["area"]
    assert whole > 10_000
    for chip in page.locator(".chips button").all()[1:]:
        chip.click()
    assert 0 < painted(page)["area"] < whole


def test_without_webgl_the_layers_serve(visit):
    page = visit(script=NO_WEBGL)
    open_file(page, "lock.toml", TWO_BLOCKS)
    solve(page)
    expect(page.get_by_alt_text("The solution as a whole")).not_to_have_js_property("naturalWidth", 0)
    press(page, "Take apart")
    expect(words(page)).to_contain_text("Assembled")
    before = page.locator("#canvas").inner_html()
    press(page, "Next move")
    expect(words(page)).to_contain_text("It is all apart")
    eventually(lambda: page.locator("#canvas").inner_html() != before)


def test_the_longest_plan_on_a_phone(visit, samples, tmp_path):
    page = visit(**PHONE, reduced_motion="reduce")
    open_file(page, "pelikan.xmpuzzle", (samples / "burrtools/PelikanBurr.xmpuzzle").read_bytes())
    press(page, "More", "Take apart")
    outcome(page, "1 of 12 assemblies comes apart")
    expect(words(page)).to_contain_text("Level 98")
    for part in (words(page), page.locator(".viewer"), button(page, "Next move")):
        expect(part).to_be_in_viewport(ratio=1)
    assembled = painted(page)
    x, y = middle(page.locator(".viewer canvas"))
    touch(page, line((x - 20, y), -20, 0), line((x + 20, y), 20, 0))
    assert painted(page)["area"] > assembled["area"]
    for _ in range(3):
        button(page, "Next move").tap()
    expect(words(page)).to_have_text(re.compile(r"Move 3 of \d+\. Slide .* by \d"))
    field(page, "Moves made").fill("98")
    expect(words(page)).to_contain_text("Take")
    button(page, "Move back").tap()
    expect(words(page)).to_have_text(re.compile(r"Undo move 98 of \d+\. Put .* in"))
    field(page, "Moves made").fill("2")
    press(page, "Assemble")
    expect(words(page)).to_contain_text("It is assembled")
    saved = visit(download(page, "A viewer that works offline", tmp_path).as_uri(), **PHONE)
    expect(words(saved)).to_contain_text("Level 98")


def test_the_file_of_a_plan_works_offline(visit, cli, tmp_path):
    (source := tmp_path / "lock.toml").write_text(f'name = "<b>lock</b> {{x}}"\n{TWO_BLOCKS}')
    assert cli("apart", source, "-o", tmp_path / "plan.html").exit_code == 0
    page = visit((tmp_path / "plan.html").as_uri(), offline=True)
    expect(page.locator("h1")).to_have_text("<b>lock</b> {x}")
    assembled = painted(page)
    assert assembled["area"]
    press(page, "Play")
    expect(words(page)).to_contain_text("It is all apart")
    expect(button(page, "Play")).to_be_visible()
    assert painted(page) != assembled
    plain = visit((tmp_path / "plan.html").as_uri(), script=NO_WEBGL)
    expect(plain.get_by_role("listitem")).to_contain_text("Take")
