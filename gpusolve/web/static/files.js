// Puzzles coming and going: new, from the catalogue, from a file or a link, at random; downloads and links.

import { $, element, notify } from "./dom.js";
import { block } from "./grids.js";
import { base64, bytesOf, linkTo, puzzleIn } from "./link.js";
import { blankPuzzle } from "./puzzle.js";
import { generate } from "./search.js";
import { ask, facts } from "./server.js";
import { current } from "./solutions.js";
import { load, state, subscribe, update } from "./store.js";
import { thumbnail } from "./tiles.js";

const GRID_NAMES = { tan: "Tans (tangram)", cube: "Cubes (a box)" };

/** A handler that tells the user why it failed. */
const reporting =
  (action) =>
  async (...args) => {
    try {
      await action(...args);
    } catch (error) {
      closeDialogs();
      notify(error.message, "bad");
      update();
    }
  };

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

let opening = 0;

const open = reporting(async (request, at) => {
  const turn = ++opening;
  closeDialogs();
  const answer = await ask("open", { ...request, board: at });
  if (turn !== opening) return; // the user has since asked for another
  load(answer.puzzle, answer.boards.length > 1 ? { request, boards: answer.boards, at: answer.board } : null);
  notify(answer.notes.join("\n"));
});

const openFile = reporting(async (file) => {
  if (!file) return;
  const most = Math.floor((facts.mostBytes * 0.74) / 2 ** 20); // base64 makes it a third longer
  if (file.size > most * 2 ** 20)
    throw new Error(`${file.name}: the page opens files of up to ${most} MB. Use the command line.`);
  await open({ file: { name: file.name, data: await base64(file) } });
});

/** Open the link in the address bar, if there is one. Earlier work is one Undo away. */
export const openLink = reporting(async () => {
  if (!/^#v\d/.test(location.hash)) return;
  const before = state.puzzle;
  await open({ puzzle: await puzzleIn(location.hash) });
  // Left in place, the link would replace later changes at every reload.
  if (state.puzzle !== before) history.replaceState(null, "", location.pathname);
});

function gridChoice(grid) {
  const sample = Object.fromEntries(
    block(grid, grid.even ? 5 : 3, grid.even || grid.skewed ? 3 : 2, 1).map((cell) => [cell, ""]),
  );
  const onclick = () => {
    closeDialogs();
    load(blankPuzzle(grid.name), null, "draw");
    $("canvas").focus({ focusVisible: false });
  };
  const name = GRID_NAMES[grid.name] ?? `${grid.name[0].toUpperCase()}${grid.name.slice(1)}s`;
  return element("button", { onclick }, thumbnail(grid, sample), name);
}

let entries = null;

function showEntries() {
  const words = $("filter").value.toLowerCase().split(" ");
  const found = (entries ?? []).filter((entry) =>
    words.every((word) => `${entry.name} ${entry.description}`.toLowerCase().includes(word)),
  );
  const buttons = found.map(({ name, description }) =>
    element(
      "button",
      { onclick: () => open({ catalogue: name }) },
      element("strong", {}, name),
      element("span", { class: "quiet" }, description),
    ),
  );
  const none = element("p", { class: "quiet" }, entries ? "Nothing matches." : "Loading…");
  $("entries").replaceChildren(...(buttons.length ? buttons : [none]));
}

const download = reporting(async (suffix) => {
  const solution = current()?.pieces.map(({ piece, cells, option }) => ({ piece, cells, option }));
  const { data } = await ask("download", { puzzle: state.puzzle, suffix, solution });
  const href = URL.createObjectURL(new Blob([bytesOf(data)]));
  element("a", { href, download: (state.puzzle.name.trim() || "puzzle") + suffix }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  closeDialogs();
});

$("new").onclick = () => $("new-dialog").showModal();
$("grids").replaceChildren(...Object.values(facts.grids).map(gridChoice));

$("catalogue").onclick = reporting(async () => {
  $("filter").value = "";
  $("catalogue-dialog").showModal();
  showEntries();
  $("entries").scrollTop = 0;
  entries ??= (await ask("catalogue", {})).entries;
  showEntries();
});
$("filter").oninput = showEntries;
$("filter").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  $("entries").querySelector("button")?.click();
};
$("boards").onchange = ({ target }) => open(state.source.request, target.selectedIndex);

$("open").onclick = () => $("file").click();
$("file").onchange = async ({ target }) => {
  await openFile(target.files[0]);
  target.value = ""; // or the same file could not be opened again after a correction
};
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  openFile(event.dataTransfer.files[0]);
});

$("random").onclick = () => $("random-dialog").showModal();
$("random-form").onsubmit = (event) => {
  event.preventDefault();
  closeDialogs();
  const { kind, unique, seed } = event.target.elements;
  generate({
    kind: kind.value,
    unique: unique.checked,
    seed: seed.value ? seed.valueAsNumber : Math.floor(Math.random() * 1e6),
  });
};

$("download").onclick = () => {
  $("picture-title").textContent = current()
    ? "A picture of this solution"
    : "A picture of the board and the pieces";
  $("download-dialog").showModal();
};
for (const button of document.querySelectorAll("[data-suffix]"))
  button.onclick = () => download(button.dataset.suffix);

$("share").onclick = reporting(async () => {
  $("link").value = await linkTo(state.puzzle);
  $("copy").textContent = "Copy";
  $("share-dialog").showModal();
  $("link").select();
});
$("copy").onclick = reporting(async () => {
  await navigator.clipboard.writeText($("link").value);
  $("copy").textContent = "Copied";
});
addEventListener("hashchange", openLink);

subscribe(() => {
  const { boards = [], at } = state.source ?? {};
  $("boards-field").hidden = !boards.length;
  $("boards").replaceChildren(...boards.map((name, i) => new Option(name, i, false, i === at)));
});
