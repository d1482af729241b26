// The view of what a poem is written from.

/** @import {View} from "./dom.js" */
/** @import {Language, State, Step} from "./state.js" */
import { forget, setLanguage, setOption, setScript, write } from "./actions.js";
import { button, field, fileButton, iconButton, menu, textBox, tick } from "./controls.js";
import { h } from "./dom.js";
import { addPhotos, movePhoto, pickPhotos, removePhoto, setNote, showExample } from "./photos.js";
import { languageOf, offerOf, orderOf, set } from "./state.js";
import { urlOf } from "./storage.js";
import { nameOf, wordsOf } from "./words.js";

const FOLDED = "occasion style include avoid acrostic form tune rhyme_book scheme rhyme template".split(" ");
const WORDED = ["topic", "include", "avoid", "acrostic", "rhyme"]; // these have a hint for each language
const TUNES_SHOWN = 6;

/** @type {(state: State) => View} */
export function formView(state) {
  const [t, { steps }] = [wordsOf(state.wording), state.work];
  const examples = state.server.albums.map((album) => button(album.topic[state.wording], () => showExample(album)));
  return h(
    "section",
    { id: "form" },
    option(state, "topic"),
    h(
      "div",
      { class: "adding" },
      fileButton("upload", t("add"), addPhotos),
      fileButton("album", t("pick"), pickPhotos),
    ),
    h(
      "ol",
      { id: "steps" },
      steps.map((step, at) => stepView(state, step, at)),
    ),
    h("div", { class: "examples" }, h("span", {}, t("examples")), examples),
    h("details", { id: "more" }, h("summary", {}, t("more"), h("small", {}, chosenOptions(state))), moreView(state)),
  );
}

/** @type {(state: State, step: Step, at: number) => View} */
function stepView({ wording, work, server }, { photo, note }, at) {
  const [t, number] = [wordsOf(wording), { number: at + 1 }];
  const box = { "aria-label": t("noteOf", number), placeholder: t("note"), maxlength: server.limits.text };
  return h(
    "li",
    { key: photo, class: "step" },
    h("img", { src: urlOf(photo), alt: t("photo", number) }),
    textBox(note, (text) => setNote(photo, text), box),
    iconButton("↑", t("up"), () => movePhoto(photo, -1), { disabled: !at }),
    iconButton("↓", t("down"), () => movePhoto(photo, 1), { disabled: at === work.steps.length - 1 }),
    iconButton("✕", t("remove"), () => removePhoto(photo)),
  );
}

/** So that nothing folded away acts unseen. @type {(state: State) => string} */
function chosenOptions(state) {
  const [t, { language, options }] = [wordsOf(state.wording), orderOf(state)];
  const named = [...FOLDED, "no_rhyme", "traditional"].filter((name) => options[name]).map((name) => t(name));
  return [t(language), ...named].join(" · ");
}

/** @type {(state: State) => View} */
function moreView(state) {
  const [t, offer, { languages, limits }] = [wordsOf(state.wording), offerOf(state), state.server];
  const tongues = Object.keys(languages).map((one) => [one, t(one)]);
  const counts = Array.from({ length: limits.photos }, (_, at) => [`${at + 1}`, `${at + 1}`]);
  const language = menu(languageOf(state), tongues, (one) => setLanguage(/** @type {Language} */ (one)), "language");
  return h(
    "div",
    { class: "fields" },
    field("language", t("language"), language),
    FOLDED.filter((name) => name in offer).flatMap((name) => [
      option(state, name),
      name === "tune" && tunesView(state),
    ]),
    field(
      "count",
      t("count"),
      menu(`${state.count}`, counts, (count) => set({ count: Number(count) }), "count"),
    ),
    offer.no_rhyme && tick(t("no_rhyme"), Boolean(state.work.options.no_rhyme), (on) => setOption("no_rhyme", on)),
    offer.traditional && tick(t("traditional"), Boolean(state.work.options.traditional), setScript),
    button(t("forget"), forget),
  );
}

/** @type {(state: State, name: string) => View} */
function option(state, name) {
  const [t, choices, id] = [wordsOf(state.wording), offerOf(state)[name], `option-${name}`];
  const value = String(orderOf(state).options[name] ?? "");
  if (choices.length && name !== "tune") {
    const named = choices.map(([one, chinese]) => [one, nameOf(one, chinese)[state.wording]]);
    return field(
      id,
      t(name),
      menu(value, [["", t("automatic")], ...named], (one) => setOption(name, one), id),
    );
  }
  const hint = t(WORDED.includes(name) ? `${name}Hint_${languageOf(state)}` : `${name}Hint`);
  const props = { id, placeholder: hint, maxlength: state.server.limits.text };
  return field(
    id,
    t(name),
    textBox(value, (text) => setOption(name, text), props, write),
  );
}

/** The commonest tunes whose name or pinyin holds what was typed. @type {(state: State) => View | false} */
function tunesView(state) {
  const typed = String(state.work.options.tune ?? "")
    .toLowerCase()
    .replaceAll(" ", "");
  const found = offerOf(state).tune.filter(([name, pinyin]) => name.includes(typed) || pinyin.includes(typed));
  const buttons = found
    .slice(0, TUNES_SHOWN)
    .map(([name]) => button(name, () => setOption("tune", name), { lang: "zh" }));
  return (
    Boolean(typed) && !found.some(([name]) => name === typed) && found.length > 0 && h("div", { id: "tunes" }, buttons)
  );
}
