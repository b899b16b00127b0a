// A shared link ends in #v1.DATA, where DATA is the puzzle as JSON, deflated, in URL-safe base64.

import { facts } from "../common/server.js";
import { VERSION } from "../store/puzzle.js";

export async function base64(blob) {
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    Object.assign(reader, { onload: resolve, onerror: () => reject(reader.error) }).readAsDataURL(blob);
  });
  return reader.result.slice(reader.result.lastIndexOf(",") + 1);
}

export const bytesOf = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

export async function linkTo(puzzle) {
  const deflated = new Blob([JSON.stringify(puzzle)]).stream().pipeThrough(new CompressionStream("deflate"));
  const data = await base64(await new Response(deflated).blob());
  const safe = data.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${location.origin}${location.pathname}#v${VERSION}.${safe}`;
}

/** The puzzle in a link's fragment. It comes from a stranger, and the server has yet to check it. */
export async function puzzleIn(fragment) {
  const [, version, data] = fragment.match(/^#v(\d+)\.([\w-]*)/) ?? [];
  if (version > VERSION) throw new Error("This link was made by a newer gpusolve. Upgrade to open it.");
  let total = 0;
  const bounded = new TransformStream({
    transform(chunk, output) {
      total += chunk.length;
      if (total > facts.mostBytes) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  try {
    const deflated = new Blob([bytesOf(data.replaceAll("-", "+").replaceAll("_", "/"))]).stream();
    return await new Response(
      deflated.pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded),
    ).json();
  } catch {
    throw new Error(
      `This link is ${total > facts.mostBytes ? "too large for the page" : "damaged or incomplete"}.`,
    );
  }
}
