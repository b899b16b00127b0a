// Building elements. Children are appended as nodes or as text, so nothing is ever parsed as HTML.

export const $ = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

export const element = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const graphic = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Give a parent these buttons, by changing those that it has: one may have the focus, or be half clicked. */
export function refill(parent, buttons) {
  buttons.forEach((button, at) => {
    const old = parent.children[at];
    if (!old) return parent.append(button);
    for (const name of old.getAttributeNames()) old.removeAttribute(name);
    for (const { name, value } of button.attributes) old.setAttribute(name, value);
    old.onclick = button.onclick;
    old.replaceChildren(...button.childNodes);
  });
  while (parent.children.length > buttons.length) parent.lastChild.remove();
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
