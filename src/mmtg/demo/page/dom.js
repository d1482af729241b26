// Views are plain values, and `patch` makes the document match. Strings only ever become text, never markup.
// Elements are kept where they can be, and with them the focus, the caret and a half-typed word.

/**
 * @typedef {Record<string, unknown>} Props  attributes, `value`, `checked`, handlers such as `onclick`, and a `key`
 * @typedef {{tag: string, props: Props, children: (View | string)[]}} View
 * @typedef {View | string | false | null | undefined} Child
 */

/** @type {WeakMap<Node, View>} */
const shown = new WeakMap();

/** @type {(tag: string, props: Props, ...children: (Child | Child[])[]) => View} */
export const h = (tag, props, ...children) => ({
  tag,
  props,
  children: /** @type {(View | string)[]} */ (children.flat().filter(Boolean)),
});

/** @type {(parent: Element, views: (View | string)[]) => void} */
export function patch(parent, views) {
  const spare = [...parent.childNodes];
  const nodes = views.map((view) => {
    const at = spare.findIndex((node) =>
      typeof view === "string" ? node instanceof Text : isAlike(shown.get(node), view),
    );
    if (at >= 0) return spare.splice(at, 1)[0];
    return typeof view === "string" ? new Text() : document.createElement(view.tag);
  });
  for (const node of spare) node.remove();
  for (const [at, view] of views.entries()) {
    const node = nodes[at];
    if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
    if (typeof view !== "string") update(/** @type {Element} */ (node), view);
    else if (node.nodeValue !== view) node.nodeValue = view;
  }
}

/** @type {(one: View | undefined, other: View) => boolean} */
const isAlike = (one, other) =>
  one?.tag === other.tag && ["key", "id", "class"].every((name) => one.props[name] === other.props[name]);

/** @type {(element: Element, view: View) => void} */
function update(element, view) {
  const former = shown.get(element)?.props ?? {};
  shown.set(element, view);
  patch(element, view.children);
  for (const name of Object.keys({ ...former, ...view.props })) {
    const value = view.props[name];
    if (name === "key" || value === former[name]) continue;
    if (name.startsWith("on") || name === "value" || name === "checked") {
      if (Reflect.get(element, name) !== value || (name === "value" && view.tag === "option"))
        Reflect.set(element, name, value);
    } else if (value === false || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}
