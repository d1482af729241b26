// The controls that the views share.

/** @import {Child, Props, View} from "./dom.js" */
import { h } from "./dom.js";

/** @type {(event: Event) => HTMLInputElement} */
const source = (event) => /** @type {HTMLInputElement} */ (event.target);

/** @type {(label: Child, onclick: () => void, props?: Props) => View} */
export const button = (label, onclick, props) => h("button", { type: "button", onclick, ...props }, label);

/** Its sign is drawn by the style sheet, so it is never selected.
 * @type {(sign: string, label: string, onclick: () => void, props?: Props) => View} */
export const iconButton = (sign, label, onclick, props) =>
  button("", onclick, { class: "icon", "data-sign": sign, "aria-label": label, title: label, ...props });

/** @type {(value: string, typed: (text: string) => void, props: Props, onEnter?: () => void) => View} */
export const textBox = (value, typed, props, onEnter) =>
  h("input", {
    type: "text",
    autocomplete: "off",
    value,
    oninput: (/** @type {Event} */ event) => typed(source(event).value),
    // 229 is the Enter that ends a word in an input method, in Safari too.
    onkeydown: (/** @type {KeyboardEvent} */ event) =>
      void (event.key === "Enter" && event.keyCode !== 229 && onEnter?.()),
    ...props,
  });

/** @type {(value: string, choices: string[][], chosen: (value: string) => void, id: string) => View} */
export const menu = (value, choices, chosen, id) =>
  h(
    "select",
    { id, value, onchange: (/** @type {Event} */ event) => chosen(source(event).value) },
    choices.map(([one, label]) => h("option", { key: one, value: one }, label)),
  );

/** @type {(label: string, checked: boolean, ticked: (checked: boolean) => void) => View} */
export const tick = (label, checked, ticked) =>
  h(
    "label",
    { class: "tick" },
    h("input", { type: "checkbox", checked, onchange: (/** @type {Event} */ event) => ticked(source(event).checked) }),
    label,
  );

/** @type {(id: string, label: string, chosen: (files: File[]) => void) => View} */
export function fileButton(id, label, chosen) {
  /** @type {(event: Event) => void} */
  function onchange(event) {
    const files = [...(source(event).files ?? [])];
    source(event).value = "";
    if (files.length) chosen(files);
  }
  const props = { id, type: "file", multiple: true, accept: "image/*,.heic,.heif", class: "unseen", onchange };
  return h("label", { class: "button" }, h("input", props), label);
}

/** @type {(id: string, label: string, control: View) => View} */
export const field = (id, label, control) =>
  h("div", { class: "field", key: id }, h("label", { for: id }, label), control);
