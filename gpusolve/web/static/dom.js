// Building elements. Children are appended as nodes or as text, so nothing is ever parsed as HTML.

export const $ = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

export const element = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const graphic = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace the children, leaving the keyboard's focus at the same position among them. */
export function refill(parent, children) {
  const focused = [...parent.children].indexOf(document.activeElement);
  parent.replaceChildren(...children);
  if (focused >= 0) parent.children[Math.min(focused, children.length - 1)]?.focus();
}

export function press(group, name, value) {
  for (const button of group.children) button.setAttribute("aria-pressed", button.dataset[name] === value);
}

export function notify(text, tone = "plain") {
  $("notice").hidden = !text;
  $("notice").className = tone;
  $("notice-text").textContent = text;
}

/** For screen readers alone. */
export function speak(text) {
  $("spoken").textContent = text;
}

export const number = (value) => BigInt(value).toLocaleString("en");

export const several = (count, noun) => `${number(count)} ${noun}${String(count) === "1" ? "" : "s"}`;
