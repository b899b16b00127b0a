// Counting. The total comes first, by the fastest search. Where that was quick, the distinct solutions and
// the chart follow unasked, and otherwise they are offered.

import { $, button, element, quiet } from "../common/dom.js";
import { OutOfTime } from "../common/server.js";
import { state } from "../store/store.js";
import { chart } from "./chart.js";
import { setTotal } from "./gallery.js";
import { start, whenReady } from "./jobs.js";
import { timing, wholeNumber } from "./outcome.js";
import { conditions, solve, stepThrough } from "./search.js";

const QUICK = 2; // seconds
const UNASKED = 8; // seconds for each search that follows unasked
const ESTIMATE = 10; // seconds
const ADVICE =
  "Raise the limit, place a piece or two first, or download the puzzle for gpusolve count, which can resume.";
const NO_ESTIMATE = "Too few runs reached a solution. gpusolve count --estimate can be given longer.";

const counting = (distinct) => async (job) => {
  const { puzzle } = state;
  const classes = element("p", { hidden: "" });
  const showDistinct = (event) => {
    classes.hidden = false;
    classes.replaceChildren(wholeNumber(event.distinct), " distinct, if turns and reflections count as one.");
  };
  let counted;
  const count = (event) => {
    counted = event;
    const none = event.count === "0";
    const title = [wholeNumber(event.count), ` solution${event.count === "1" ? "" : "s"} in total`];
    const onward = none ? button("Find out why", solve) : button("Step through them", stepThrough);
    job.answer(
      none ? "bad" : "good",
      title,
      ...conditions(),
      classes,
      element("div", { class: "row spread" }, timing(event), onward),
    );
    if (event.distinct && !none) showDistinct(event);
    setTotal(event.count);
  };
  await job.run("total", { puzzle, distinct }, { count });
  if (counted.count === "0") return;
  const quick = counted.seconds < QUICK;
  if (!distinct && !puzzle.cover) {
    job.doing = "the count of distinct solutions";
    const outOfTime = (error) => {
      if (!(error instanceof OutOfTime)) throw error;
    };
    if (quick)
      await job.run("total", { puzzle, distinct: true }, { count: showDistinct }, UNASKED).catch(outOfTime);
    if (classes.hidden)
      job.add(quiet("Turns and reflections count separately. More has the distinct count."));
  }
  if (quick) chart(UNASKED);
};

const counter = (distinct) =>
  whenReady(() =>
    start(
      "count",
      { title: "Counting…", doing: distinct ? "the distinct count" : "the count", advice: ADVICE },
      counting(distinct),
    ),
  );

const estimating = (job) => {
  const estimate = (event) => {
    const title = event.count
      ? [wholeNumber(event.count), ` solution${event.count === "1" ? "" : "s"} in total, exactly`]
      : `About ${event.value} solutions in total`;
    const interval = !event.count && `${event.interval}.`;
    job.answer(event.count === "0" ? "bad" : "good", title, interval, ...conditions(), timing(event));
  };
  return job.run("estimate", { puzzle: state.puzzle }, { estimate }, ESTIMATE);
};

$("estimate").onclick = whenReady(() =>
  start("count", { title: "Estimating…", doing: "the estimate", advice: NO_ESTIMATE }, estimating),
);
$("count").onclick = counter(false);
$("distinct").onclick = counter(true);
$("trace").onclick = whenReady(() => chart());
