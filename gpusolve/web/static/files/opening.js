// Puzzles arriving: new, from the catalogue, from a file or a link, or as another board of the same file.
// Whatever the user does later wins: any change to the work cancels a puzzle that is still on its way.

import { $, closeDialogs, element, quiet } from "../common/dom.js";
import { block } from "../common/grids.js";
import { notify, waitFor } from "../common/notice.js";
import { ask, facts, Unreachable } from "../common/server.js";
import { focusCanvas } from "../editor/canvas.js";
import { thumbnail } from "../editor/tiles.js";
import { newSlot, tooLarge } from "../store/library.js";
import { blankPuzzle } from "../store/puzzle.js";
import { followRenames } from "../store/settle.js";
import { edit, load, state, subscribe, update, watch } from "../store/store.js";
import { base64, puzzleIn } from "./link.js";

const GRID_NAMES = {
  tan: "Tans (tangram)",
  cube: "Cubes (a box)",
  "square-sticks": "Sticks on squares",
  "triangle-sticks": "Sticks on triangles",
  "hexagon-sticks": "Sticks on hexagons",
};

let pending = null; // { controller, done }

/** Fetch something that will change the work. */
export function fetching(text, action) {
  pending?.controller.abort();
  const mine = { controller: new AbortController() };
  pending = mine;
  mine.done = waitFor(text, mine.controller, action).finally(() => {
    if (pending === mine) pending = null;
    update();
  });
  return mine.done;
}

/** Resolves to whether the puzzle on its way, if any, has arrived. That is the one that the user means. */
export const arrival = () => pending?.done ?? true;

watch("change", () => pending?.controller.abort());

async function open(request, signal, options) {
  const { puzzle, boards, board: at, notes } = await ask("open", request, { signal });
  const source = boards.length > 1 ? { request, boards, at } : null;
  const stock = request.catalogue ? { name: puzzle.name, description: puzzle.description } : null;
  if (load({ puzzle, source, stock }, { listed: !stock, ...options })) notify(notes.join("\n"));
}

/** With a `set` of pieces, the file holds only the board. */
function openFile(file, set) {
  if (!file) return;
  closeDialogs();
  fetching(`Opening ${file.name}…`, async (signal) => {
    const most = Math.floor((facts.mostBytes * 0.74) / 2 ** 20); // base64 makes it a third longer
    if (file.size > most * 2 ** 20)
      throw new Error(`${file.name}: the page opens files of up to ${most} MB. Use the command line.`);
    await open({ file: { name: file.name, data: await base64(file) }, set }, signal);
  });
}

/** Open the link in the address bar, if there is one. */
export function openLink() {
  const { hash } = location;
  if (!/^#v\d/.test(hash)) return;
  closeDialogs();
  fetching("Opening the link…", async (signal) => {
    let worthRetrying = false;
    try {
      await open({ puzzle: await puzzleIn(hash) }, signal, { received: true });
    } catch (error) {
      worthRetrying = error instanceof Unreachable;
      throw error;
    } finally {
      // Left in place, the link would come back at every reload, or its complaint would.
      if (!worthRetrying && location.hash === hash) history.replaceState(null, "", location.pathname);
    }
  });
}

/** What the boards share in their file stays as the user has it, and the board that is left is kept. */
function changeBoard(at) {
  const { source } = state;
  fetching(`Opening board ${source.boards[at]}…`, async (signal) => {
    const { puzzle, shared, notes } = await ask("open", { ...source.request, board: at }, { signal });
    const { [at]: resumed = puzzle, ...left } = { ...source.left, [source.at]: state.puzzle };
    const mine = Object.fromEntries(shared.map((field) => [field, state.puzzle[field]]));
    // Of a large file only one board is stored, so a board that was changed is left the record that it has.
    const changed = state.past.at(-1)?.source === source;
    const slot = changed && tooLarge(source) ? newSlot() : state.slot;
    const place = { slot, piece: -1, layer: 0, camera: null };
    const share = (copy) => followRenames(Object.assign(copy, structuredClone(mine)), resumed.pieces);
    const remarks = edit(share, {
      from: resumed,
      source: { ...source, at, left },
      clues: puzzle.placed,
      ...place,
    });
    notify([...remarks, ...notes].join("\n"));
  });
}

function gridChoice(grid) {
  const cells = block(grid, grid.even ? 5 : 3, grid.even || (grid.skewed && !grid.sticks) ? 3 : 2, 1);
  const onclick = (event) => {
    closeDialogs();
    if (load({ puzzle: blankPuzzle(grid.name) })) focusCanvas(!event.detail);
  };
  const name = GRID_NAMES[grid.name] ?? `${grid.name[0].toUpperCase()}${grid.name.slice(1)}s`;
  return element(
    "button",
    { onclick },
    thumbnail(grid, Object.fromEntries(cells.map((cell) => [cell, ""]))),
    name,
  );
}

let entries = null;

/** The entries that match the filter: first by their whole name, then its start, then any part of it. */
function matches() {
  const typed = $("filter").value.trim().toLowerCase();
  const words = typed.split(/\s+/);
  const has = (text) => words.every((word) => text.toLowerCase().includes(word));
  const rank = ({ name }) =>
    [name === words.join("-"), name.startsWith(words[0]), has(name), true].indexOf(true);
  return entries
    .filter(({ name, description }) => has(`${name} ${description}`))
    .sort((a, b) => rank(a) - rank(b));
}

export function openEntry(name) {
  closeDialogs();
  return fetching(`Opening ${name}…`, (signal) => open({ catalogue: name }, signal));
}

function showEntries() {
  const entry = ({ name, description }) =>
    element(
      "button",
      { onclick: () => openEntry(name) },
      element("strong", {}, name),
      element("span", { class: "quiet" }, description),
    );
  const found = entries ? matches().map(entry) : [];
  $("entries").replaceChildren(
    ...(found.length ? found : [quiet(entries ? "Nothing matches." : "Loading…")]),
  );
  $("entries").scrollTop = 0;
  $("listed-toys").hidden = Boolean($("filter").value);
}

let listing = null;

async function listCatalogue() {
  try {
    entries ??= (await ask("catalogue", {})).entries;
    showEntries();
  } catch (error) {
    $("entries").replaceChildren(quiet(error.message));
  }
}

$("new").onclick = () => $("new-dialog").showModal();
$("grids").replaceChildren(
  ...Object.values(facts.grids)
    .filter((grid) => grid.layered)
    .map(gridChoice),
);

$("catalogue").onclick = () => {
  $("filter").value = "";
  $("catalogue-dialog").showModal();
  showEntries();
  listing = listCatalogue();
};
$("filter").oninput = showEntries;
$("filter").onkeydown = async (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  await listing; // a quick typist is ahead of the list
  if ($("catalogue-dialog").open) $("entries").querySelector("button")?.click();
};
$("boards").onchange = ({ target }) => changeBoard(target.selectedIndex);

let setOfFile;

export function chooseFile(set) {
  setOfFile = set;
  $("file").click();
}

$("open").onclick = () => chooseFile();
$("file").onchange = ({ target }) => {
  openFile(target.files[0], setOfFile);
  target.value = ""; // or the same file could not be opened again after a correction
};
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  openFile(event.dataTransfer.files[0]);
});
addEventListener("hashchange", openLink);

/** Every link holds its whole puzzle, so it opens here whatever address it was made for. */
function openPasted(text) {
  const [fragment] = text.match(/#v\d+\.[\w-]*/) ?? [];
  if (fragment) location.hash = fragment;
  return Boolean(fragment);
}

$("other-link").form.onsubmit = (event) => {
  event.preventDefault();
  if (openPasted($("other-link").value)) event.target.reset();
};
addEventListener("paste", ({ target, clipboardData }) => {
  if (!target.closest?.("input, textarea")) openPasted(clipboardData.getData("text"));
});

subscribe(
  () => {
    const { boards = [], at } = state.source ?? {};
    const label = (name, i) => (i === at && name !== state.puzzle.board.name ? `${name}, redrawn` : name);
    $("boards-field").hidden = !boards.length;
    $("boards").replaceChildren(...boards.map((name, i) => new Option(label(name, i), i, false, i === at)));
  },
  () => [state.source, state.puzzle.board.name],
);
subscribe(() => {
  if (state.source && !pending) $("boards").selectedIndex = state.source.at; // the other may not have come
});
