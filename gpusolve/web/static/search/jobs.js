// The searches that are running. Each kind has a lane, and a card among the outcomes. A job ends only the
// one before it in its own lane. A change to the rules ends them all, since their answers would be untrue.

import { $, element, number, quiet } from "../common/dom.js";
import { notify } from "../common/notice.js";
import { facts, OutOfTime, run } from "../common/server.js";
import { arrival } from "../files/opening.js";
import { store, stored } from "../store/library.js";
import { state, update, watch } from "../store/store.js";
import { addToCard, cellsIn, duration, removeCards, sentence, showCard, timing } from "./outcome.js";

const SECONDS = "gpusolve.seconds.v1";
const ESTIMATE_AFTER = 2; // seconds in one stage
const TOO_SHORT_TO_RAISE = 1; // seconds; the server keeps such a limit, since its clock leaves out its own start
const FASTER =
  "The Python package gpusolve, on a computer, uses all cores and has two provers that a browser lacks: linear programming and clause learning.";

const lanes = new Map(); // the running jobs, in the order in which they began

const limitIsValid = () => $("seconds").validity.valid;

/** The limit in force, which is the last that was valid. */
let seconds = stored("localStorage", SECONDS) ?? facts.seconds;

/** The limit of running jobs. It falls only once the typing is over, since "600" begins with "6". */
let allowed = seconds;

class Job {
  controller = new AbortController();
  answered = false; // once it is, its card is added to and never replaced
  idle = false; // nobody is waiting for it, so it is not shown as work
  soFar = null; // if it is set, it shows the best that was found, should the job end early
  said = new Set(); // the texts of its reasons and notes
  reasons = [];
  notes = [];
  bar = element("progress", { "aria-label": "Progress" });
  stage = quiet("Starting…");
  meter = element("div", { class: "working" }, this.bar, this.stage);

  /** `doing` says what it is about, such as "the count". A job with no `title` has no card. */
  constructor(lane, { title, doing, advice }) {
    Object.assign(this, { lane, title, doing, advice });
  }

  /**
   * Run a task on the server, and give each event to the handler of its name. The page keeps the time, so
   * that the limit can be raised meanwhile. A task that is given at `most` so long is timed by the server.
   */
  async run(task, request, handlers, most) {
    const all = {
      progress: (event) => this.showProgress(event),
      note: (event) => this.note(event),
      ...handlers,
    };
    this.began = null;
    this.started = performance.now() / 1000;
    const clock =
      most || seconds <= TOO_SHORT_TO_RAISE
        ? { seconds: Math.min(most ?? seconds, seconds) }
        : { seconds: facts.mostSeconds, limit: () => allowed };
    const options = { ...clock, signal: this.controller.signal };
    for await (const event of run(task, request, options)) {
      await arrival(); // a puzzle that was asked for since comes first, and may end this job
      options.signal.throwIfAborted();
      all[event.event]?.(event);
    }
    this.controller.signal.throwIfAborted();
  }

  showProgress({ stage, fraction }) {
    const now = performance.now() / 1000;
    if (this.began?.stage !== stage || fraction < this.began.fraction)
      this.began = { stage, now, fraction: fraction ?? 0 };
    const [spent, gained] = [now - this.began.now, fraction - this.began.fraction];
    const left = spent > ESTIMATE_AFTER && gained > 0 ? (spent * (1 - fraction)) / gained : 0;
    this.estimate = left > 1 && left < 1e15 && `At this pace it needs about ${duration(left)} more.`;
    const advice =
      now - this.started + left > allowed &&
      this.estimate &&
      `That is past the time limit. ${this.advice ?? ""}`;
    if (fraction) this.bar.value = fraction;
    else this.bar.removeAttribute("value");
    const doing = `${stage[0].toUpperCase()}${stage.slice(1)}…`;
    const known = doing === this.title && !this.answered;
    this.stage.textContent = [!known && doing, this.estimate, advice].filter(Boolean).join(" ");
  }

  /** A reason why there is no solution is part of the answer, and its cells light up. */
  note({ text, reason }) {
    if (this.said.has(text)) return;
    this.said.add(text);
    const paragraph = reason ? sentence(text) : quiet(text);
    (reason ? this.reasons : this.notes).push(paragraph);
    if (this.answered) this.add(paragraph);
    if (reason) update({ marked: [...state.marked, ...cellsIn(text)] });
  }

  answer(tone, title, ...parts) {
    this.answered = true;
    showCard(this.lane, tone, title, ...this.reasons, ...parts, ...this.notes, this.meter);
  }

  add(...parts) {
    addToCard(this.lane, ...parts);
  }

  /** Say why it ends with no answer, or without the rest of one. */
  fallShort(title, explanation, brief, ...more) {
    if (this.idle) return;
    if (this.soFar && !this.answered) this.soFar(title, brief);
    else if (!this.title) notify(brief);
    else if (this.answered) this.add(quiet(brief));
    else showCard(this.lane, title === "Cancelled" ? "plain" : "warn", title, explanation, ...more);
  }

  setIdle(idle) {
    this.idle = this.meter.hidden = idle;
    showBusy();
  }

  get running() {
    return !this.controller.signal.aborted;
  }

  end() {
    this.controller.abort();
    if (lanes.get(this.lane) === this) lanes.delete(this.lane);
    this.setIdle(true);
  }
}

const awaited = () => [...lanes.values()].filter((job) => !job.idle);

function showBusy() {
  const focused = document.activeElement === $("cancel");
  $("cancel").disabled = !awaited().length;
  if (focused && $("cancel").disabled) $("solve").focus();
}

function report(job, error) {
  if (!(error instanceof OutOfTime))
    return job.fallShort(job.began ? "No answer" : "Not searched", error.message, error.message);
  const explanation = `The time ran out during ${job.doing}, which says nothing about what it would have found.`;
  const advice = job.estimate && `${job.estimate} ${job.advice ?? ""}`;
  job.fallShort(
    "Out of time",
    explanation,
    `The time ran out during ${job.doing}.`,
    advice,
    facts.site && quiet(FASTER),
    timing(error.event),
  );
}

/** Run `body(job)` in a lane. Resolves to whether it came to its end. */
export async function start(lane, description, body) {
  lanes.get(lane)?.end();
  const job = new Job(lane, description);
  lanes.set(lane, job);
  removeCards((each) => each === "remark");
  if (job.title) showCard(lane, "plain", job.title, job.meter);
  showBusy();
  try {
    await body(job);
    return true;
  } catch (error) {
    if (job.running) report(job, error);
    return false;
  } finally {
    job.end();
  }
}

/** A handler that starts a search, once the time limit is sound and the puzzle that the user means is here. */
export const whenReady =
  (action) =>
  async (...args) => {
    if (!limitIsValid())
      notify(`The time limit must be from 0.1 to ${number(facts.mostSeconds)} seconds.`, "bad");
    else if (await arrival()) {
      scrollTo(0, 0); // on a phone, the first screen holds the board and the answer
      action(...args);
    }
  };

/** Stop the latest search that is being waited for. Returns whether there was one. */
export function cancel() {
  const job = awaited().at(-1);
  job?.fallShort(
    "Cancelled",
    `You stopped ${job.doing} before it had an answer.`,
    `You stopped ${job.doing}.`,
  );
  job?.end();
  return Boolean(job);
}

watch("stale", (continued) => {
  const cut = awaited().filter((job) => job.title && !job.answered);
  for (const job of [...lanes.values()]) job.end();
  removeCards((lane) => !continued || lane !== "remark");
  const what = new Intl.ListFormat("en-GB").format(cut.map((job) => job.doing));
  if (cut.length) showCard("remark", "plain", "Stopped", `The puzzle changed, which ended ${what}.`);
});

Object.assign($("seconds"), { value: seconds, max: facts.mostSeconds });
$("seconds").oninput = () => {
  if (!limitIsValid()) return;
  seconds = $("seconds").valueAsNumber;
  allowed = Math.max(allowed, seconds);
  store("localStorage", SECONDS, seconds);
};
$("seconds").onchange = $("seconds").onblur = () => {
  allowed = seconds;
};
$("cancel").onclick = cancel;
addEventListener("pagehide", () => {
  while (cancel());
});
