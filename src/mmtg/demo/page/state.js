// The page's one state. It is never changed in place, so an undo is an earlier value of `work`.
// The types that travel are those of schema.py.

/**
 * @typedef {"zh" | "en"} Language
 * @typedef {{en: string, zh: string}} Message
 * @typedef {Record<string, string | boolean>} Options
 * @typedef {{photo: string, note: string}} Step  `photo` is a key of storage.js
 * @typedef {{language: Language, options: Options, steps: Step[]}} Order
 * @typedef {{text: string, shown: string, step: number, opens: boolean}} Line
 * @typedef {{step: number, words: string[], weights: Record<string, number>}} Reason
 * @typedef {{title: string, lines: Line[], reasons: Reason[], style: string, occasion: string, seed: number?}} Verse
 * @typedef {{order: Order, verse: Verse}} Written
 * @typedef {{pinyin: string[][], gloss: {word: string, english: string}[][], tones: string[][], pattern: string,
 *   faults: {line: number, message: Message}[]}} Reading
 * @typedef {Record<string, [string, string][]>} Offer  a model's options, each with its choices
 * @typedef {{topic: Message, files: string[]}} Album
 * @typedef {{languages: Record<string, Offer>, albums: Album[], limits: Record<string, number>}} Server
 *
 * @typedef {object} Result
 * @property {string} id
 * @property {Order} order  what it was written from, whatever the form holds by now
 * @property {Verse[]} verses
 * @property {number} chosen
 * @property {Record<number, Line[]>} choices  what each rewritten line of the chosen verse has been
 *
 * @typedef {Order & {result: Result?}} Work
 * @typedef {{pinyin: boolean, gloss: boolean, tones: boolean, square: boolean, columns: boolean}} Shown
 *
 * @typedef {object} Saved  what outlives a reload
 * @property {Language} wording
 * @property {Work} work
 * @property {Work[]} past
 * @property {Work[]} future
 * @property {Shown} shown
 * @property {number} count  of the photos to pick from an album
 *
 * @typedef {object} Passing
 * @property {Server} server
 * @property {string?} typing  the field of the last change. More typing there joins the same undo
 * @property {Message?} busy
 * @property {[number, string][]?} arriving  the step and text of each line so far
 * @property {{text: Message, isError: boolean}[]} messages
 * @property {number?} editing  a line, or TITLE
 * @property {{key: string, value: Reading?}?} reading
 * @property {{key: string, value: string[]?}?} styled
 * @property {{url: string, file: File}?} card
 *
 * @typedef {Saved & Passing} State
 */

export const TITLE = -1;
const UNDOS = 40;

/** @type {State} */
export let state;
/** @type {() => void} */
let changed;

/** @type {(server: Server, wording: Language) => State} */
export function fresh(server, wording) {
  const language = /** @type {Language} */ (Object.keys(server.languages)[0]);
  return {
    wording,
    work: { language, options: {}, steps: [], result: null },
    past: [],
    future: [],
    shown: { pinyin: false, gloss: false, tones: false, square: false, columns: false },
    count: 4,
    server,
    typing: null,
    busy: null,
    arriving: null,
    messages: [],
    editing: null,
    reading: null,
    styled: null,
    card: null,
  };
}

/** @type {(first: State, listener: () => void) => void} */
export function begin(first, listener) {
  changed = listener;
  set(first);
}

/** @type {(part: Partial<State>) => void} */
export function set(part) {
  state = { ...state, ...part };
  changed();
}

/** A change that can be undone. @type {(part: Partial<Work>, typing?: string?) => void} */
export function change(part, typing = null) {
  const past = typing && typing === state.typing ? state.past : [...state.past, state.work].slice(-UNDOS);
  set({ work: { ...state.work, ...part }, past, future: [], typing });
}

/** What the model adds to a result later belongs to all its history. @type {(id: string, verse: Verse) => void} */
export function addVerse(id, verse) {
  /** @type {(work: Work) => Work} */
  const add = (work) =>
    work.result?.id === id ? { ...work, result: { ...work.result, verses: [...work.result.verses, verse] } } : work;
  set({ work: add(state.work), past: state.past.map(add), future: state.future.map(add) });
}

export function undo() {
  const { past, work, future } = state;
  if (past.length)
    set({ work: past[past.length - 1], past: past.slice(0, -1), future: [work, ...future], typing: null });
}

export function redo() {
  const { past, work, future } = state;
  if (future.length) set({ work: future[0], past: [...past, work], future: future.slice(1), typing: null });
}

/** A server that was restarted on another model may lack the saved language. @type {(state: State) => Language} */
export const languageOf = ({ server, work }) =>
  work.language in server.languages ? work.language : /** @type {Language} */ (Object.keys(server.languages)[0]);

/** @type {(state: State) => Offer} */
export const offerOf = (state) => state.server.languages[languageOf(state)];

/** What the form asks for. Options that the model lacks are left out, and come back with a model that has them.
 * @type {(state: State) => Order} */
export function orderOf(state) {
  const offer = offerOf(state);
  const options = Object.entries(state.work.options).filter(
    ([name, value]) =>
      value && name in offer && (name === "tune" || !offer[name].length || offer[name].some(([one]) => one === value)),
  );
  return { language: languageOf(state), options: Object.fromEntries(options), steps: state.work.steps };
}

/** @type {(result: Result) => Written} */
export const writtenOf = ({ order, verses, chosen }) => ({ order, verse: verses[chosen] });

/** Names what a reading or a styled version was made from. @type {(result: Result) => string} */
export const keyOf = (result) => JSON.stringify([result.order.options, writtenOf(result).verse.lines]);

/** @type {<T>(result: Result, made: {key: string, value: T?}?) => T?} */
export const current = (result, made) => (made?.key === keyOf(result) ? made.value : null);
