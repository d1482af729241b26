// The whole page, as a function of the state. What must always be in sight is in the bar at the bottom.

/** @import {View} from "./dom.js" */
/** @import {State} from "./state.js" */
import { closeCard, copy, drawCard, show, write } from "./actions.js";
import { button, iconButton, tick } from "./controls.js";
import { h } from "./dom.js";
import { formView } from "./form.js";
import { resultView } from "./poem.js";
import { redo, set, undo } from "./state.js";
import { dismiss, stop } from "./tasks.js";
import { wordsOf } from "./words.js";

/** @type {(state: State) => View[]} */
export function pageView(state) {
  const [t, { card }] = [wordsOf(state.wording), state];
  const other = state.wording === "zh" ? "en" : "zh";
  const wording = button(wordsOf(other)(other), () => set({ wording: other }), { id: "wording", lang: other });
  return [
    h("header", { inert: Boolean(card) }, h("h1", {}, t("heading")), wording),
    h("main", { inert: Boolean(card) }, formView(state), resultView(state)),
    ...(card ? [cardView(state, card.url)] : []),
    h("footer", {}, noticesView(state), card ? cardBar(state, card.url, card.file) : bar(state)),
  ];
}

/** @type {(state: State) => View} */
function noticesView({ wording, messages, busy }) {
  const t = wordsOf(wording);
  const rows = messages.map(({ text, isError }) =>
    h(
      "div",
      { class: isError ? "message error" : "message", key: text.en, role: isError ? "alert" : "status" },
      h("p", {}, text[wording]),
      iconButton("✕", t("dismiss"), () => dismiss(text)),
    ),
  );
  const status =
    busy &&
    h("div", { id: "busy", role: "status" }, h("progress", {}), h("p", {}, busy[wording]), button(t("stop"), stop));
  return h("div", { id: "notices" }, rows, status);
}

/** @type {(state: State) => View} */
function bar({ wording, work: { result }, past, future, busy }) {
  const t = wordsOf(wording);
  return h(
    "div",
    { class: "bar" },
    iconButton("↶", t("undo"), undo, { disabled: !past.length }),
    iconButton("↷", t("redo"), redo, { disabled: !future.length }),
    button(t("write"), write, { class: "primary", disabled: Boolean(busy) }),
    button(t("copy"), () => result && copy(result), { disabled: !result }),
    button(t("card"), () => result && drawCard(result), { disabled: !result || Boolean(busy) }),
  );
}

/** @type {(state: State, url: string) => View} */
function cardView({ wording, shown, work }, url) {
  const t = wordsOf(wording);
  const designs = /** @type {const} */ (["square", "columns", "pinyin"]).slice(
    0,
    work.result?.order.language === "zh" ? 3 : 1,
  );
  return h(
    "section",
    { id: "card", "aria-label": t("card") },
    h(
      "div",
      { class: "aids" },
      designs.map((name) => tick(t(name), shown[name], (on) => show({ [name]: on }))),
    ),
    h("p", {}, t("hold")),
    h("img", { src: url, alt: t("card") }),
  );
}

/** @type {(state: State, url: string, file: File) => View} */
function cardBar({ wording }, url, file) {
  const [t, files] = [wordsOf(wording), [file]];
  return h(
    "div",
    { class: "bar", key: "card" },
    button(t("back"), closeCard),
    h("a", { class: "button primary", href: url, download: file.name }, t("save")),
    navigator.canShare?.({ files }) && button(t("share"), () => navigator.share({ files }).catch(() => {})), // or cancelled
  );
}
