// What the visitor waits for: one task at a time, which shows that it is busy and can be stopped.

/** @import {Message} from "./state.js" */
/** @import {News} from "./server.js" */
import { Refusal } from "./server.js";
import { set, state } from "./state.js";
import { say } from "./words.js";

let last = Promise.resolve();
let running = new AbortController();

/** @type {(busy: Message, task: (signal: AbortSignal) => Promise<void>) => void} */
export function run(busy, task) {
  set({ busy: state.busy ?? busy, messages: [] });
  last = last.then(async () => {
    const { signal } = (running = new AbortController());
    set({ busy });
    await task(signal).catch((error) => signal.aborted || report(error));
    set({ busy: null, arriving: null });
  });
}

export const stop = () => running.abort();

/** @type {(news: News) => void} */
export function hear({ stage, lines, warnings }) {
  if (stage) set({ busy: say(stage) });
  if (lines) set({ arriving: lines });
  for (const text of warnings ?? []) tell(text, false);
}

/** @type {(text: Message, isError?: boolean) => void} */
export function tell(text, isError = true) {
  if (!state.messages.some((one) => one.text.en === text.en)) set({ messages: [...state.messages, { text, isError }] });
}

/** @type {(text: Message) => void} */
export function tellBriefly(text) {
  tell(text, false);
  setTimeout(() => dismiss(text), 2500);
}

/** @type {(text: Message) => void} */
export const dismiss = (text) => set({ messages: state.messages.filter((one) => one.text !== text) });

/** @type {(error: unknown) => void} */
export const report = (error) => tell(error instanceof Refusal ? error.text : say("unreachable"));
