// Talking to gpusolve. A job answers with one JSON event to a line, and ends when its request is aborted.

export const facts = await (await fetch("api/facts")).json();

function postToServer(task, body, seconds, signal) {
  const options = { method: "POST", headers: { "content-type": "application/json" }, body, signal };
  return fetch(`api/${task}?seconds=${seconds}`, options);
}

const post = facts.site ? (await import("../site/pool.js")).connect(facts.site) : postToServer;

const RETRY = 250; // ms between requests to a server that is busy

const WATCH = 50; // ms between looks at the clock

export class Unreachable extends Error {
  message = facts.site
    ? "The site does not answer. Check the connection, or reload the page."
    : "The server does not answer. Is gpusolve serve still running?";
}

export class OutOfTime extends Error {
  message = "That took too long.";

  constructor(event) {
    super();
    this.event = event;
  }
}

/**
 * The events of a job. A failure of any kind is thrown as an Error whose message is for the user.
 * The server ends the job after `seconds`. `limit` gives a shorter time, which may change while the job runs.
 */
export async function* run(task, request, { seconds = facts.seconds, limit = () => Infinity, signal } = {}) {
  const body = JSON.stringify(request);
  if (new Blob([body]).size > facts.mostBytes)
    throw new Error("This puzzle is too large for the page. Use the command line.");
  const lost = (error) => {
    throw signal?.aborted ? error : new Unreachable();
  };
  const send = () => post(task, body, seconds, signal).catch(lost);
  let response = await send();
  for (
    let waited = 0;
    response.status === 503 && waited < 1000 * Math.min(seconds, limit());
    waited += RETRY
  ) {
    yield { event: "progress", stage: "waiting for the server, which is busy" };
    await new Promise((resolve) => setTimeout(resolve, RETRY));
    response = await send();
  }
  if (!response.ok) {
    const { message } = await response.json().catch(() => ({}));
    throw new Error(message ?? "The server refused the request.");
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const began = performance.now();
  const spent = () => (performance.now() - began) / 1000;
  let late = false;
  const clock = setInterval(() => {
    late ||= spent() > limit();
    if (late) reader.cancel().catch(() => {}); // to hang up ends the job
  }, WATCH);
  try {
    for (let held = "", backend; ; ) {
      const { done, value } = await reader.read().catch(lost);
      if (done) throw late ? new OutOfTime({ seconds: spent(), backend }) : new Unreachable();
      const lines = value.split("\n");
      lines[0] = held + lines[0];
      held = lines.pop();
      for (const line of lines.filter(Boolean)) {
        signal?.throwIfAborted();
        const event = JSON.parse(line);
        backend = event.backend ?? backend;
        if (event.event === "error") throw new Error(event.message);
        if (event.event === "timeout") throw new OutOfTime(event);
        if (event.event === "done") return;
        yield event;
      }
    }
  } finally {
    clearInterval(clock);
  }
}

/** The one answer of a short job, with its notes. */
export async function ask(task, request, options) {
  const answer = { notes: [] };
  for await (const event of run(task, request, options)) {
    if (event.event === "answer") Object.assign(answer, event);
    if (event.event === "note") answer.notes.push(event.text);
  }
  return answer;
}
