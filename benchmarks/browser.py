"""Time the static site in Chromium: a cold start, and long counts beside one native thread.

Run `kernels/compile.py portable` first, so that the native side has no special instructions either.
"""

import argparse
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import psutil
from playwright.sync_api import sync_playwright

from gpusolve.backends.cpu import library
from gpusolve.formats import read
from gpusolve.solver import Solver

# Playwright's own ways to find and to wait take time in the tab.
SOLVE_SOMA = """async () => {
    const find = (selector) => document.querySelector(selector);
    const until = async (test) => { while (!test()) await new Promise((go) => setTimeout(go, 50)); };
    await until(() => find("img[src*=soma]"));
    find("img[src*=soma]").click();
    find("#solve").click();
    await until(() => find("#outcome h2")?.textContent === "Solved");
}"""
COUNT = """async (catalogue) => {
    const { ask, run } = await import("./common/server.js");
    const { puzzle } = await ask("open", { catalogue });
    for await (const event of run("total", { puzzle })) if (event.event === "count") return event;
}"""
QUIET = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]


def processor_seconds(kind: str = "") -> float:
    """Of the browser's processes, or of those of one kind."""
    chosen = [each for each in psutil.Process().children(recursive=True) if "chrom" in each.name()]
    return sum(sum(each.cpu_times()[:2]) for each in chosen if kind in " ".join(each.cmdline()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="what `gpusolve site` wrote")
    parser.add_argument("puzzles", nargs="*", default=["n-5x5x5", "bedlam", "tetris-cube"])
    args = parser.parse_args()
    handler = partial(SimpleHTTPRequestHandler, directory=args.folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as driver:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        page.wait_for_timeout(1000)
        whole, tab = processor_seconds(), processor_seconds("--type=renderer")
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        page.evaluate(SOLVE_SOMA)
        whole, tab = processor_seconds() - whole, processor_seconds("--type=renderer") - tab
        print(f"Soma from a cold start: {tab:.1f} s of CPU in the tab, {whole:.1f} s in the whole browser")
        Solver("cpu", threads=1).count(read("soma")[0])  # both sides have now made their imports
        page.evaluate(COUNT, "soma")
        for name in args.puzzles:
            there, here = page.evaluate(COUNT, name), Solver("cpu", threads=1).count(read(name)[0])
            assert int(there["count"]) == here.count
            times = f"{there['seconds']:.2f} s in the browser, {here.seconds:.2f} s native ({library()[1]})"
            print(f"{name}: {times}, {there['seconds'] / here.seconds:.1f} times", flush=True)
        server.shutdown()


if __name__ == "__main__":
    main()
