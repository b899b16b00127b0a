// The switches for the named rules. The server says which of them make sense on each grid.

import { $, element } from "../common/dom.js";
import { gridOf } from "../store/puzzle.js";
import { edit } from "../store/store.js";

const summary = element("summary");
const switches = element("div", { class: "stack" });
$("box").append(element("details", { id: "named-rules" }, summary, switches));

function choose(rule, chosen) {
  edit((puzzle) => {
    const wanted = (name) => (name === rule.name ? chosen : puzzle.rules?.includes(name));
    puzzle.rules = gridOf(puzzle)
      .rules.map(({ name }) => name)
      .filter(wanted);
    if (!puzzle.rules.length) delete puzzle.rules;
    if (chosen && rule.gaps) puzzle.gaps = true;
  });
}

function switchFor(rule) {
  const onchange = ({ target }) => choose(rule, target.checked);
  const input = element("input", { id: `rule-${rule.name}`, type: "checkbox", role: "switch", onchange });
  return element("label", {}, input, rule.meaning[0].toUpperCase() + rule.meaning.slice(1));
}

export function showRules(puzzle) {
  const { rules: offered } = gridOf(puzzle);
  const chosen = offered.filter(({ name }) => puzzle.rules?.includes(name));
  if (switches.dataset.grid !== puzzle.grid) switches.replaceChildren(...offered.map(switchFor));
  switches.dataset.grid = puzzle.grid;
  for (const rule of offered) $(`rule-${rule.name}`).checked = chosen.includes(rule);
  summary.textContent = `Rules: ${chosen.map(({ name }) => name).join(", ") || "none"}`;
  $("gaps").disabled = chosen.some(({ gaps }) => gaps);
}
