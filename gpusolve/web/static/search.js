// Solve, count, hint and generate. One runs at a time, and a change to the puzzle ends it.

import { addLevel, clearChart } from "./chart.js";
import { $, element, notify, number, several } from "./dom.js";
import { addOutcome, applyButton, repairList, showOutcome, timing } from "./outcome.js";
import { facts, run } from "./server.js";
import { edit, load, state, subscribe, update, watchPuzzle } from "./store.js";

const LOOK_AHEAD = 400; // ms for which a search goes on after the solution that was asked for

let job = null; // its AbortController

function setJob(controller) {
  const focused = document.activeElement;
  job?.abort();
  job = controller;
  showProgress({ stage: "starting" });
  showBusy(Boolean(job));
  if (focused === $("cancel") && !job) $("solve").focus();
}

function showProgress({ stage, fraction }) {
  if (fraction) $("progress").value = fraction;
  else $("progress").removeAttribute("value");
  $("stage").textContent = `${stage[0].toUpperCase()}${stage.slice(1)}…`;
}

function showBusy(busy) {
  $("cancel").disabled = $("working").hidden = !busy;
}

/** Run a task, giving each event to the handler of its name. A `verdict` once shown is added to, not replaced. */
async function start(task, request, title, handlers) {
  if (!$("seconds").reportValidity()) return;
  const controller = new AbortController();
  setJob(controller);
  notify("");
  if (title) {
    clearChart();
    showOutcome("plain", title);
  }
  const all = {
    progress: showProgress,
    timeout(event) {
      if (controller.verdict)
        return addOutcome(
          controller.verdict === "impossible" && "The time ran out while looking for repairs.",
        );
      showOutcome(
        "warn",
        "Out of time",
        "The search did not finish, which says nothing about what it would have found.",
        timing(event),
      );
    },
    ...handlers,
  };
  try {
    const options = { seconds: $("seconds").value, signal: controller.signal };
    for await (const event of run(task, { puzzle: state.puzzle, ...request }, options))
      all[event.event]?.(event, controller);
  } catch (error) {
    if (controller.signal.aborted) return;
    if (controller.verdict) addOutcome(error.message);
    else showOutcome("warn", "Not searched", error.message);
  }
  if (job === controller) setJob(null);
}

function cancel() {
  if (!job) return;
  if (!job.verdict) showOutcome("plain", "Cancelled", "The search was stopped before it had an answer.");
  setJob(null);
}

const keptNote = () =>
  state.puzzle.placed.length > 0 &&
  `With the ${several(state.puzzle.placed.length, "piece")} already placed.`;

const explaining = {
  reasons: ({ reasons }) => addOutcome(...reasons),
  repairs({ repairs, remarks }) {
    addOutcome(
      ...(repairs.length
        ? [element("h3", {}, "Any one of these makes it solvable"), repairList(repairs)]
        : []),
    );
    addOutcome(...remarks.map((text) => element("p", { class: "quiet" }, text)));
  },
};

/** Show solution number `wanted`, from 0. The search starts afresh, so it is asked for twice as many. */
function seek(wanted, title) {
  const known = new Set(state.solutions.map((solution) => solution.id));
  const limit = Math.min(facts.mostSolutions, 2 * wanted + 24);
  return start("solve", { limit }, title, {
    ...explaining,
    solution(event, controller) {
      if (known.has(event.id) || state.solutions.push(event) !== wanted + 1) return;
      controller.verdict = "solved";
      showBusy(false);
      setTimeout(() => job === controller && setJob(null), LOOK_AHEAD);
      if (title) showOutcome("good", "Solved", keptNote(), timing(event));
      update({ mode: "solution", shown: wanted, held: null });
      if (title) $("canvas").scrollIntoView({ block: "nearest" });
    },
    exhausted: () => update({ allFound: true }),
    impossible(event, controller) {
      controller.verdict = "impossible";
      showOutcome("bad", "Impossible", keptNote(), timing(event));
    },
  });
}

function solve() {
  update({ solutions: [], shown: 0, allFound: false, mode: state.mode === "solution" ? "play" : state.mode });
  seek(0, "Solving…");
}

function next() {
  const wanted = state.shown + 1;
  if (wanted < state.solutions.length) update({ shown: wanted });
  else if (wanted < facts.mostSolutions) seek(wanted);
  else
    notify(
      `The page shows ${number(facts.mostSolutions)} solutions at most. gpusolve solve --all lists every one.`,
    );
}

const count = () =>
  start("count", {}, "Counting…", {
    level: addLevel,
    count(event, controller) {
      controller.verdict = "counted";
      const none = event.count === "0";
      const more = element(
        "button",
        { onclick: none ? solve : browse },
        none ? "Find out why" : "Step through them",
      );
      const meaning = !none && !state.puzzle.cover && "Turns and reflections count separately.";
      showOutcome(
        none ? "bad" : "good",
        `${several(event.count, "solution")} in total`,
        keptNote(),
        meaning,
        timing(event),
        more,
      );
    },
  });

async function browse() {
  if (state.solutions.length) update({ mode: "solution", shown: 0 });
  else await seek(0);
  $("canvas").scrollIntoView({ block: "nearest" });
}

const hint = () =>
  start("hint", {}, "Looking for a hint…", {
    answer(event) {
      const { possible, pieces, lift } = event;
      if (pieces.length) edit((puzzle) => puzzle.placed.push(...pieces), { mode: "play" });
      const mend = lift && applyButton(`Lift ${lift.names.length > 1 ? "them" : lift.names[0]}`, lift.puzzle);
      showOutcome(
        possible ? "good" : "bad",
        possible ? "Hint" : "Cannot be finished",
        event.text,
        timing(event),
        mend,
      );
      if (pieces.length) $("canvas").scrollIntoView({ block: "nearest" });
    },
  });

export const generate = (options) =>
  start("generate", options, "Generating…", {
    answer(event) {
      load(event.puzzle);
      showOutcome("good", "A new puzzle", event.text, timing(event));
    },
  });

function reset() {
  setJob(null);
  clearChart();
  showOutcome(
    "plain",
    "",
    "Solve finds a solution, or says why there is none. Count finds how many there are.",
  );
}

Object.assign($("seconds"), { value: facts.seconds, max: facts.mostSeconds });
for (const [id, onclick] of Object.entries({ solve, count, hint, cancel, next })) $(id).onclick = onclick;
addEventListener(
  "keydown",
  (event) => event.key === "Escape" && !document.querySelector("dialog[open]") && cancel(),
);
addEventListener("pagehide", cancel);
watchPuzzle(reset);
subscribe(() => ($("hint").hidden = Boolean(state.puzzle.cover)));
reset();
