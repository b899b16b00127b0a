// Puzzles leaving: downloads and links.

import { $, closeDialogs, element, listed, number } from "../common/dom.js";
import { notify, waitFor } from "../common/notice.js";
import { ask, facts } from "../common/server.js";
import { dressed } from "../editor/looks.js";
import { bare, current } from "../search/gallery.js";
import { painted } from "../site/png.js";
import { size, undrawnNames } from "../store/puzzle.js";
import { state } from "../store/store.js";
import { bytesOf, linkTo } from "./link.js";
import { arrival } from "./opening.js";

const LONG_LINK = 8_000; // characters; mail and chat programs may cut a longer one
const LONGEST_LINK = 500_000; // browsers refuse an address of a million

/** What the user should know about the file of a drawing that is not finished. */
function unfinished(puzzle, suffix) {
  const undrawn = undrawnNames(puzzle);
  if (suffix !== ".toml")
    return undrawn.length && `Left out, since not yet drawn: ${listed(undrawn)}. TOML keeps all.`;
  const missing = [
    !size(puzzle.board.cells) && "board",
    undrawn.length === puzzle.pieces.length && "pieces",
  ].filter(Boolean);
  if (missing.length) return `It has no ${missing.join(" and no ")} yet, so only the page can open it.`;
  return undrawn.length && `Not yet drawn: ${listed(undrawn)}. Searches of the file leave out such pieces.`;
}

/** A picture is to call and colour the pieces as the page does. */
function withLooks(puzzle, pieces) {
  if (puzzle.cover) return bare(pieces);
  const shown = dressed(puzzle, pieces);
  return bare(pieces).map((piece, at) => ({ ...piece, look: [shown[at].tag, shown[at].fill] }));
}

/** A field that is left empty is sent as null, which is the default. */
const printOptions = () => ({
  cell: $("cell-size").valueAsNumber,
  clearance: $("clearance").valueAsNumber,
  bevel: $("print-bevel").valueAsNumber,
  plate: $("plate").value || null,
  turns: $("print-turns").checked,
  whole: $("whole").checked,
});

function download(suffix) {
  const printing = [".stl", ".3mf"].includes(suffix);
  if (printing && !$("printing").reportValidity()) return;
  const { puzzle } = state;
  const { pieces, moves, level, bevel } = current() ?? {};
  const request = {
    puzzle,
    suffix,
    solution: pieces && withLooks(puzzle, pieces),
    plan: moves && {
      level,
      bevel,
      moves: moves.map(({ pieces, by, removes, turn }) => ({ pieces, by, removes, turn })),
    },
    fullest: Boolean(pieces) && state.gallery.task === "fullest",
    ...(printing && printOptions()),
  };
  const name = puzzle.name + suffix;
  closeDialogs();
  waitFor(`Preparing ${name}…`, new AbortController(), async (signal) => {
    const paints = facts.site && suffix === ".png";
    const { data, notes } = await ask("download", paints ? { ...request, suffix: ".svg" } : request, {
      signal,
    });
    const href = URL.createObjectURL(paints ? await painted(data) : new Blob([bytesOf(data)]));
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    notify([...notes, unfinished(puzzle, suffix)].filter(Boolean).join("\n"));
  });
}

async function chooseDownload() {
  if (!(await arrival())) return;
  const shown = current();
  const subject = shown?.moves ? "this plan" : shown ? "this solution" : "the board and the pieces";
  $("picture-title").textContent = `A picture of ${subject}`;
  $("plan-page").hidden = !shown?.moves;
  for (const part of $("download-dialog").querySelectorAll(".packing"))
    part.hidden = Boolean(state.puzzle.cover);
  $("download-dialog").showModal();
}

async function share() {
  if (!(await arrival())) return;
  const link = await linkTo(state.puzzle);
  if (link.length > LONGEST_LINK)
    return notify("This puzzle is too large for a link. Download it, and send the file.", "bad");
  $("link").value = link;
  $("link-remark").textContent =
    link.length > LONG_LINK
      ? `It has ${number(link.length)} characters, so a mail program may cut it. A file is safer.`
      : "";
  $("copy").textContent = "Copy";
  $("share-dialog").showModal();
  $("link").select();
}

$("download").onclick = chooseDownload;
for (const button of document.querySelectorAll("[data-suffix]"))
  button.onclick = () => download(button.dataset.suffix);
if (facts.site) for (const control of $("printing").elements) control.disabled = true;
$("printing").onsubmit = (event) => event.preventDefault();
$("share").onclick = share;
$("copy").onclick = async () => {
  try {
    await navigator.clipboard.writeText($("link").value);
    $("copy").textContent = "Copied";
  } catch {
    $("link").select();
    $("link-remark").textContent =
      "The browser does not let the page copy. The link is selected: copy it yourself.";
  }
};
