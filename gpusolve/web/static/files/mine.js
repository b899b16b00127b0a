// My puzzles: the list of what the browser keeps.

import { $, button, closeDialogs, element, quiet, several } from "../common/dom.js";
import { thumbnail } from "../editor/tiles.js";
import { forget, putBack, records, slotOf } from "../store/library.js";
import { blankPuzzle, gridOf, size } from "../store/puzzle.js";
import { load, retrySaving, state } from "../store/store.js";

const when = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

let deleted = []; // since the list was opened; they can still be put back

function reopen(record) {
  closeDialogs();
  if (record.id !== state.slot.id) load(record.work, { slot: slotOf(record), listed: false });
}

function toggle(record) {
  const gone = deleted.some(({ id }) => id === record.id);
  if (!gone) {
    if (record.id === state.slot.id && !load({ puzzle: blankPuzzle("square") })) return;
    forget(record.id);
    deleted.push(record);
    retrySaving();
  } else if (putBack(record)) deleted = deleted.filter(({ id }) => id !== record.id);
  showList();
  $("kept").querySelector(`[data-id="${record.id}"]`).focus();
}

function row(record) {
  const { puzzle } = record.work;
  const gone = deleted.includes(record);
  const placed = puzzle.placed.length ? `, ${puzzle.placed.length} placed` : "";
  const contents = puzzle.cover
    ? "An exact cover"
    : `${several(size(puzzle.board.cells), "cell")}, ${several(puzzle.pieces.length, "piece")}${placed}`;
  const status = gone ? "deleted" : record.id === state.slot.id ? "open now" : when.format(record.changed);
  const action = gone ? "Restore" : "Delete";
  return element(
    "li",
    {},
    element(
      "button",
      { onclick: () => reopen(record), disabled: gone ? "" : undefined },
      thumbnail(gridOf(puzzle), puzzle.board.cells),
      element("strong", {}, puzzle.name),
      element("span", { class: "quiet" }, `${contents} · ${status}`),
      puzzle.description && element("span", { class: "quiet about" }, puzzle.description),
    ),
    button(action, () => toggle(record), { "aria-label": `${action} ${puzzle.name}`, "data-id": record.id }),
  );
}

function showList() {
  const all = [...records(), ...deleted];
  const none = element("li", {}, quiet("Nothing yet. Whatever you draw, open or change is kept here."));
  $("kept").replaceChildren(...(all.length ? all.sort((a, b) => b.changed - a.changed).map(row) : [none]));
}

$("mine").onclick = () => {
  deleted = [];
  showList();
  $("mine-dialog").showModal();
};
addEventListener("storage", () => $("mine-dialog").open && showList());
