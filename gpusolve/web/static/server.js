// Talking to gpusolve. A job answers with one JSON event to a line, and ends when its request is aborted.

export const facts = await (await fetch("api/facts")).json();

/** The events of a job. A failure of any kind is thrown as an Error whose message is for the user. */
export async function* run(task, request, { seconds = facts.seconds, signal } = {}) {
  const body = new Blob([JSON.stringify(request)], { type: "application/json" });
  if (body.size > facts.mostBytes)
    throw new Error("This puzzle is too large for the page. Use the command line.");
  const lost = (error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is gpusolve serve still running?");
  };
  const response = await fetch(`api/${task}?seconds=${seconds}`, { method: "POST", body, signal }).catch(
    lost,
  );
  if (!response.ok) throw new Error((await response.json()).message ?? "The server refused the request.");
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let held = "";
  for (let part; !(part = await reader.read().catch(lost)).done;) {
    const lines = part.value.split("\n");
    lines[0] = held + lines[0];
    held = lines.pop();
    for (const line of lines.filter(Boolean)) {
      signal?.throwIfAborted();
      const event = JSON.parse(line);
      if (event.event === "error") throw new Error(event.message);
      yield event;
    }
  }
}

/** The one answer of a short job. */
export async function ask(task, request) {
  let answer;
  for await (const event of run(task, request)) {
    if (event.event === "timeout") throw new Error("That took too long.");
    if (event.event === "answer") answer = event;
  }
  return answer;
}
