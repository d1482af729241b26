// Requests to the server, which answers each in lines of JSON (jobs.py).

/** @import {Message, Order, Written} from "./state.js" */
import { jpegOf } from "./storage.js";
import { say } from "./words.js";

/** @typedef {{stage?: string, lines?: [number, string][], warnings?: Message[]}} News */

export class Refusal extends Error {
  /** @param {Message} text */
  constructor(text) {
    super(text.en);
    this.text = text;
  }
}

/** Throws a Refusal if the server refuses, and another error if it cannot be reached.
 * @type {<T>(path: string, body: object, signal?: AbortSignal, hear?: (news: News) => void) => Promise<T>} */
export async function ask(path, body, signal, hear) {
  const response = await fetch(path, {
    method: "POST",
    body: body instanceof Blob ? body : JSON.stringify(body),
    signal,
  });
  const reader = /** @type {ReadableStream} */ (response.body).getReader();
  const decoder = new TextDecoder();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + decoder.decode(part.value, { stream: true })).split("\n");
    rest = lines.pop() ?? "";
    for (const news of lines.map((line) => JSON.parse(line))) {
      if (news.refusal) throw new Refusal(news.refusal);
      hear?.(news);
      if ("result" in news) return news.result;
    }
  }
  throw new Error("The answer was cut short.");
}

/** @type {(order: Order) => object} */
export function withPhotos(order) {
  const steps = order.steps.map(({ photo, note }) => ({ jpeg: jpegOf(photo), note }));
  if (steps.some((step) => !step.jpeg)) throw new Refusal(say("photoGone"));
  return { ...order, steps };
}

/** @type {(written: Written) => object} */
export const withoutPhotos = ({ order, verse }) => ({
  order: { ...order, steps: order.steps.map(({ note }) => ({ jpeg: "", note })) },
  verse,
});
