// The view of the poem. `#poem` holds nothing else that can be selected.

/** @import {Child, View} from "./dom.js" */
/** @import {Line, Reading, Result, State, Step} from "./state.js" */
import { chooseVerse, rewrite, setLine, setVerse, show, typeLine } from "./actions.js";
import { button, iconButton, textBox, tick } from "./controls.js";
import { h } from "./dom.js";
import { current, set, TITLE, writtenOf } from "./state.js";
import { urlOf } from "./storage.js";
import { nameOf, wordsOf } from "./words.js";

/** @type {(state: State) => View} */
export function resultView(state) {
  const { result } = state.work;
  const empty = h("p", { class: "empty" }, wordsOf(state.wording)("empty"));
  const parts = state.arriving ? arrivingView(state, state.arriving) : result ? finishedView(state, result) : [empty];
  return h("section", { id: "result", "aria-busy": String(Boolean(state.busy)) }, parts);
}

/** @type {(state: State, lines: [number, string][]) => Child[]} */
function arrivingView({ work }, lines) {
  const rows = lines.map(([step, text]) => ({
    step,
    view: h("div", { class: "row" }, h("p", { class: "line" }, text)),
  }));
  const title = h("div", { class: "row" }, h("h2", {}, String(work.options.topic ?? "")));
  return [h("div", { class: "tabs" }), h("article", { id: "arriving" }, title, stanzas(work.steps, rows))];
}

/** @type {(state: State, result: Result) => Child[]} */
function finishedView(state, result) {
  const [t, { order, verse }] = [wordsOf(state.wording), writtenOf(result)];
  const [isChinese, { shown }] = [order.language === "zh", state];
  const reading = isChinese ? current(result, state.reading) : null;
  const tabs = result.verses.map((_, at) =>
    button(t("version", { number: at + 1 }), () => chooseVerse(result, at), {
      "aria-pressed": `${at === result.chosen}`,
    }),
  );
  const rows = verse.lines.map((line, at) => ({ step: line.step, view: lineView(state, result, reading, line, at) }));
  const aids = /** @type {const} */ (["pinyin", "gloss", "tones"]).filter(
    (name) => name !== "tones" || state.server.languages.zh?.rhyme,
  );
  return [
    h("div", { class: "tabs" }, tabs),
    h("article", { id: "poem", lang: order.language }, titleView(state, result), stanzas(order.steps, rows)),
    order.options.style === "shakespeare" && styledView(state, result),
    isChinese &&
      h(
        "div",
        { class: "aids" },
        aids.map((name) => tick(t(name), shown[name], (on) => show({ [name]: on }))),
      ),
    shown.tones && reading && faultsView(state, reading),
    reasonsView(state, result),
  ];
}

/** Each photo with its lines. @type {(steps: Step[], rows: {step: number, view: View}[]) => View[]} */
function stanzas(steps, rows) {
  return [...new Set([...steps.keys(), ...rows.map((row) => row.step)])].map((step) =>
    h(
      "div",
      { class: "stanza" },
      steps[step] && h("img", { src: urlOf(steps[step].photo), alt: "" }),
      h(
        "div",
        { class: "lines" },
        rows.filter((row) => row.step === step).map((row) => row.view),
      ),
    ),
  );
}

/** @type {(state: State, at: number, label: string) => View} */
const editButton = ({ editing }, at, label) =>
  iconButton(editing === at ? "✓" : "✎", label, () => set({ editing: editing === at ? null : at }), {
    "aria-expanded": `${editing === at}`,
  });

const close = () => set({ editing: null });

/** @type {(state: State, result: Result) => View} */
function titleView(state, result) {
  const [t, { title }] = [wordsOf(state.wording), writtenOf(result).verse];
  const props = { "aria-label": t("title"), maxlength: state.server.limits.text };
  const box = textBox(title, (typed) => setVerse(result, { title: typed }, "title"), props, close);
  return h(
    "div",
    { class: "row" },
    h("h2", {}, title),
    editButton(state, TITLE, t("editTitle")),
    state.editing === TITLE && h("div", { class: "editor" }, box),
  );
}

/** @type {(state: State, result: Result, reading: Reading?, line: Line, at: number) => View} */
function lineView(state, result, reading, line, at) {
  const { pinyin, tones, gloss } = state.shown;
  const noted =
    reading &&
    (pinyin || tones) &&
    [...line.shown].map((character, place) =>
      h(
        "span",
        {
          "data-pinyin": pinyin && (reading.pinyin[at][place] ?? ""),
          "data-tone": tones && (reading.tones[at][place] ?? ""),
        },
        character,
      ),
    );
  const meanings = reading?.gloss[at].map(({ word, english }) => `${word} ${english || "?"}`);
  return h(
    "div",
    { class: "row", key: at, "data-opens": line.opens },
    h("p", { class: "line" }, noted || line.shown),
    editButton(state, at, wordsOf(state.wording)("editLine", { number: at + 1 })),
    gloss && meanings && h("p", { class: "gloss" }, meanings.join(" · ")),
    state.editing === at && editorView(state, result, line, at),
  );
}

/** @type {(state: State, result: Result, line: Line, at: number) => View} */
function editorView({ wording, busy, server }, result, line, at) {
  const t = wordsOf(wording);
  const props = { "aria-label": t("line", { number: at + 1 }), maxlength: server.limits.text - 1 };
  const choices = (result.choices[at] ?? []).map((one) =>
    button(one.text, () => setLine(result, at, one), { class: "choice", "aria-pressed": `${one.text === line.text}` }),
  );
  return h(
    "div",
    { class: "editor" },
    textBox(line.text, (typed) => typeLine(result, at, typed), props, close),
    button(t("rewrite"), () => rewrite(result, at), { disabled: Boolean(busy) }),
    choices,
  );
}

/** @type {(state: State, result: Result) => View} */
function styledView(state, result) {
  const [t, lines] = [wordsOf(state.wording), current(result, state.styled)];
  const body =
    lines?.map((line) => h("p", { class: "styled", lang: "en" }, line)) ?? h("p", { class: "gloss" }, t("styling"));
  return h("section", { id: "styled" }, h("h3", {}, t("styled")), body);
}

/** @type {(state: State, reading: Reading) => View} */
function faultsView({ wording }, { pattern, faults }) {
  const t = wordsOf(wording);
  const items = faults.map(({ line, message }) =>
    h("li", {}, t("fault", { number: line + 1, text: message[wording] })),
  );
  return h(
    "div",
    { id: "faults" },
    h("p", {}, `${pattern} · ${t("toneKey")}`),
    h("ul", {}, items.length ? items : h("li", {}, t("noFaults"))),
  );
}

/** @type {(state: State, result: Result) => View} */
function reasonsView({ wording, server }, result) {
  const [t, { reasons, occasion, seed }] = [wordsOf(wording), writtenOf(result).verse];
  const parts = ["topic", "image", "text"];
  const rows = reasons.map(({ step, words, weights }) =>
    h(
      "tr",
      {},
      [`${step + 1}`, words.join(" "), ...parts.map((part) => weights[part].toFixed(2))].map((cell) =>
        h("td", {}, cell),
      ),
    ),
  );
  const chinese = server.languages.zh?.occasion?.find(([one]) => one === occasion)?.[1] ?? occasion;
  return h(
    "details",
    { id: "why" },
    h("summary", {}, t("why")),
    h("p", {}, t("weights")),
    h(
      "table",
      {},
      h(
        "tr",
        {},
        ["", t("readAs"), ...parts.map((part) => t(part))].map((cell) => h("th", {}, cell)),
      ),
      rows,
    ),
    occasion && h("p", {}, t("forOccasion", { name: nameOf(occasion, chinese)[wording] })),
    seed !== null && h("p", { id: "seed" }, t("seed", { seed })),
  );
}
