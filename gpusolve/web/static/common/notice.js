// The message at the foot of the window. It answers one action, and goes when the user begins the next.
// While there is none, its place shows what the page is waiting for.

import { $ } from "./dom.js";

let message = null;
const waits = new Set();

function show() {
  const { text = "", tone = "plain" } = message ?? [...waits].at(-1) ?? {};
  $("notice").hidden = !text;
  $("notice").className = tone;
  $("notice-text").setAttribute("role", message ? "alert" : "status");
  $("notice-text").textContent = text;
  $("dismiss").textContent = message ? "Dismiss" : "Cancel";
}

export function notify(text, tone = "plain") {
  message = text ? { text, tone } : null;
  show();
}

/** Do something slow, with a sign of work and a way to cancel it. Resolves to whether it was done. */
export async function waitFor(text, controller, action) {
  const wait = { text, tone: "waiting", controller };
  const end = () => waits.delete(wait) && show();
  controller.signal.addEventListener("abort", end);
  waits.add(wait);
  notify("");
  try {
    await action(controller.signal);
    return true;
  } catch (error) {
    if (!controller.signal.aborted) notify(error.message, "bad");
    return false;
  } finally {
    end();
  }
}

$("dismiss").onclick = () => (message ? notify("") : [...waits].at(-1).controller.abort());
