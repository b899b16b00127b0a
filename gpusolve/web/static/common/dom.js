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

export const button = (label, onclick, attributes = {}) =>
  element("button", { type: "button", onclick, ...attributes }, label);

export const quiet = (text) => element("p", { class: "quiet" }, text);

/** As an image, an SVG can run no script and load nothing. */
export const image = (svg, alt = "The solution as a whole") =>
  element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });

/** Give a parent these buttons, by changing those that it has: one may have the focus, or be half clicked. */
export function refill(parent, buttons) {
  buttons.forEach((fresh, at) => {
    const old = parent.children[at];
    if (!old) parent.append(fresh);
    else {
      for (const name of old.getAttributeNames()) old.removeAttribute(name);
      for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
      old.onclick = fresh.onclick;
      old.replaceChildren(...fresh.childNodes);
    }
  });
  while (parent.children.length > buttons.length) parent.lastChild.remove();
}

export function press(group, name, value) {
  for (const each of group.children) each.setAttribute("aria-pressed", each.dataset[name] === value);
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

/** For screen readers alone. */
export function speak(text) {
  $("spoken").textContent = text;
}

export const number = (value) => BigInt(value).toLocaleString("en");

export const several = (count, noun) => `${number(count)} ${noun}${String(count) === "1" ? "" : "s"}`;

/** Such as "a, b and c". A long list is cut short. */
export const listed = (words, most = 6) =>
  new Intl.ListFormat("en-GB").format(
    words.length > most ? [...words.slice(0, most - 1), `${number(words.length - most + 1)} more`] : words,
  );

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
