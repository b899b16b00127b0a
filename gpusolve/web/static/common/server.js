// Talking to gpusolve. A job answers with one JSON event to a line, and ends when its request is aborted.

export const facts = await (await fetch("api/facts")).json();

const RETRY = 250; // ms between requests to a server that is busy

export class Unreachable extends Error {
  message = "The server does not answer. Is gpusolve serve still running?";
}

export class OutOfTime extends Error {
  message = "That took too long.";

  constructor(event) {
    super();
    this.event = event;
  }
}

/** The events of a job. A failure of any kind is thrown as an Error whose message is for the user. */
export async function* run(task, request, { seconds = facts.seconds, signal } = {}) {
  const body = JSON.stringify(request);
  if (new Blob([body]).size > facts.mostBytes)
    throw new Error("This puzzle is too large for the page. Use the command line.");
  const lost = (error) => {
    throw signal?.aborted ? error : new Unreachable();
  };
  const options = { method: "POST", headers: { "content-type": "application/json" }, body, signal };
  const send = () => fetch(`api/${task}?seconds=${seconds}`, options).catch(lost);
  let response = await send();
  for (let waited = 0; response.status === 503 && waited < 1000 * seconds; waited += RETRY) {
    yield { event: "progress", stage: "waiting for the server, which is busy" };
    await new Promise((resolve) => setTimeout(resolve, RETRY));
    response = await send();
  }
  if (!response.ok) {
    const { message } = await response.json().catch(() => ({}));
    throw new Error(message ?? "The server refused the request.");
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let held = ""; ; ) {
    const { done, value } = await reader.read().catch(lost);
    if (done) throw new Unreachable(); // a whole answer ends in one of the three events below
    const lines = value.split("\n");
    lines[0] = held + lines[0];
    held = lines.pop();
    for (const line of lines.filter(Boolean)) {
      signal?.throwIfAborted();
      const event = JSON.parse(line);
      if (event.event === "error") throw new Error(event.message);
      if (event.event === "timeout") throw new OutOfTime(event);
      if (event.event === "done") return;
      yield event;
    }
  }
}

/** The one answer of a short job. */
export async function ask(task, request, options) {
  let answer;
  for await (const event of run(task, request, options)) if (event.event === "answer") answer = event;
  return answer;
}
