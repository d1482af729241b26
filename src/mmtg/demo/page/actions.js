// Writing a poem, changing it, and taking it away.

/** @import {Language, Line, Reading, Result, Shown, Verse} from "./state.js" */
import { ask, withoutPhotos, withPhotos } from "./server.js";
import { addVerse, change, current, fresh, keyOf, orderOf, set, state, writtenOf } from "./state.js";
import { newId, prune } from "./storage.js";
import { hear, report, run, stop, tell, tellBriefly } from "./tasks.js";
import { say } from "./words.js";

const LAST_MARK = /[，。！？；：、]+$/;

let writingOthers = new AbortController();

/** A poem has a form or a tune. @type {(name: string, value: string | boolean) => void} */
export function setOption(name, value) {
  const rival = value && { form: "tune", tune: "form" }[name];
  change({ options: { ...state.work.options, [name]: value, ...(rival && { [rival]: "" }) } }, name);
}

/** An example's topic follows the language. @type {(language: Language) => void} */
export function setLanguage(language) {
  const { options } = state.work;
  const album = state.server.albums.find((one) => one.topic[state.work.language] === options.topic);
  change({ language, options: album ? { ...options, topic: album.topic[language] } : options });
}

/** The poem on the page takes the script too. @type {(traditional: boolean) => void} */
export function setScript(traditional) {
  change({ options: { ...state.work.options, traditional } }, "script");
  run(say("converting"), async (signal) => {
    const { result } = state.work;
    if (result?.order.language !== "zh") return;
    writingOthers.abort();
    const order = { ...result.order, options: { ...result.order.options, traditional } };
    /** @type {Verse[]} */
    const verses = await Promise.all(
      result.verses.map((verse) => ask("convert", withoutPhotos({ order, verse }), signal)),
    );
    if (state.work.result !== result) return tell(say("changed"));
    const id = newId();
    change({ result: { ...result, id, order, verses, choices: {} } }, "script");
    writeOthers(id, withPhotos(order), verses.length);
  });
}

export function write() {
  if (state.busy) return;
  writingOthers.abort();
  run(say("writing"), async (signal) => {
    const [id, order] = [newId(), orderOf(state)];
    const sent = withPhotos(order);
    /** @type {Verse} */
    const verse = await ask("write", sent, signal, (news) => {
      const isFirst = news.lines && !state.arriving;
      hear(news);
      if (isFirst) showResult();
    });
    change({ result: { id, order, verses: [verse], chosen: 0, choices: {} } });
    set({ editing: null, arriving: null });
    showResult();
    writeOthers(id, sent, 1);
  });
}

const showResult = () => document.getElementById("result")?.scrollIntoView({ block: "nearest" });

/** One at a time, so that whatever else is asked need not wait for all.
 * @type {(id: string, order: object, count: number) => Promise<void>} */
async function writeOthers(id, order, count) {
  const { signal } = (writingOthers = new AbortController());
  try {
    for (; count < state.server.limits.alternatives; count++) addVerse(id, await ask("write", order, signal));
  } catch {
    // The poem stands without them.
  }
}

/** @type {(result: Result, chosen: number) => void} */
export function chooseVerse(result, chosen) {
  change({ result: { ...result, chosen, choices: {} } });
  set({ editing: null });
}

/** Every form that the line has had stays among its choices. @type {(asked: Result, at: number) => void} */
export const rewrite = (asked, at) =>
  run(say("writing"), async (signal) => {
    const { order, verse } = writtenOf(asked);
    /** @type {Line[]} */
    const lines = await ask("rewrite", { order: withPhotos(order), verse, line: at }, signal, hear);
    const { result } = state.work;
    if (result?.id !== asked.id || result.chosen !== asked.chosen) return tell(say("changed"));
    const former = [...(result.choices[at] ?? []), writtenOf(result).verse.lines[at]];
    const all = [...former, ...lines].filter(
      (one, place, row) => row.findIndex(({ text }) => text === one.text) === place,
    );
    const unseen = lines.find((one) => !former.some(({ text }) => text === one.text));
    setLine({ ...result, choices: { ...result.choices, [at]: all } }, at, unseen ?? lines[0]);
  });

/** @type {(result: Result, at: number, line: Line, typing?: string) => void} */
export const setLine = (result, at, line, typing) =>
  setVerse(result, { lines: writtenOf(result).verse.lines.map((one, place) => (place === at ? line : one)) }, typing);

/** It keeps its punctuation, unless other is typed. @type {(result: Result, at: number, typed: string) => void} */
export function typeLine(result, at, typed) {
  const line = writtenOf(result).verse.lines[at];
  const mark = LAST_MARK.test(typed) ? "" : (line.shown.match(LAST_MARK)?.[0] ?? "");
  if (typed.trim()) setLine(result, at, { ...line, text: typed, shown: typed + mark }, `line ${at}`);
}

/** @type {(result: Result, part: Partial<Verse>, typing?: string) => void} */
export function setVerse(result, part, typing) {
  const verses = result.verses.map((one, at) => (at === result.chosen ? { ...one, ...part } : one));
  change({ result: { ...result, verses } }, typing);
}

/** Asks for the reading and the styled version, if the page shows them and has none of these lines. */
export function derive() {
  const { work, shown } = state;
  if (!work.result) return;
  const [key, written] = [keyOf(work.result), withoutPhotos(writtenOf(work.result))];
  const { language, options } = work.result.order;
  if (language === "zh" && (shown.pinyin || shown.gloss || shown.tones) && state.reading?.key !== key) {
    set({ reading: { key, value: null } });
    ask("read", written).then((value) => {
      if (state.reading?.key === key) set({ reading: { key, value: /** @type {Reading} */ (value) } });
    }, report);
  }
  if (options.style === "shakespeare" && state.styled?.key !== key) {
    set({ styled: { key, value: null } });
    ask("restyle", written).then((value) => {
      if (state.styled?.key === key) set({ styled: { key, value: /** @type {string[]} */ (value) } });
    }, report);
  }
}

/** A reading that failed is asked for again. @type {(part: Partial<Shown>) => void} */
export function show(part) {
  set({ shown: { ...state.shown, ...part }, reading: state.reading?.value ? state.reading : null });
  if (state.card && state.work.result) drawCard(state.work.result);
}

/** `navigator.clipboard` is missing where a phone opens the page over plain HTTP. @type {(result: Result) => void} */
export function copy(result) {
  const { title, lines } = writtenOf(result).verse;
  const styled = current(result, state.styled);
  const poem = lines.map((line) => (line.opens ? "\n" : "") + line.shown).join("\n");
  const parts = [title, poem, styled && [say("styled").en, ...styled].join("\n")];
  const [box, focused] = [document.createElement("textarea"), document.activeElement];
  Object.assign(box, { value: parts.filter(Boolean).join("\n\n"), readOnly: true, className: "unseen" });
  document.body.append(box);
  box.select();
  const isCopied = document.execCommand("copy");
  box.remove();
  if (focused instanceof HTMLElement) focused.focus();
  isCopied ? tellBriefly(say("copied")) : tell(say("notCopied"));
}

/** @type {(result: Result) => void} */
export const drawCard = (result) =>
  run(say("drawing"), async (signal) => {
    const { order, verse } = writtenOf(result);
    const [{ square, columns, pinyin }, styled] = [state.shown, current(result, state.styled)];
    const lines = verse.lines.map((line, at) => ({ ...line, text: styled?.[at] ?? line.text }));
    const isChinese = order.language === "zh";
    const design = { size: square ? "square" : "portrait", columns: columns && isChinese, pinyin: pinyin && isChinese };
    /** @type {string} */
    const url = await ask("card", { order: withPhotos(order), verse: { ...verse, lines }, ...design }, signal);
    const jpeg = await (await fetch(url, { signal })).blob(); // a browser shares only at once after a tap
    set({ card: { url, file: new File([jpeg], "poem.jpg", { type: jpeg.type }) } });
  });

export function closeCard() {
  stop();
  set({ card: null });
}

export function forget() {
  if (!confirm(say("forgetAll")[state.wording])) return;
  stop();
  set(fresh(state.server, state.wording));
  prune(state);
}
