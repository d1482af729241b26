// The work, kept in this browser. The state is small and saved at once. Each photo is saved once, under its own key.

/** @import {Saved} from "./state.js" */

const KEY = "mmtg-1"; // with the format's version
const PREFIX = "data:image/jpeg;base64,";

/** @type {Map<string, string>} */
const photos = new Map();
/** @type {Promise<IDBDatabase> | undefined} */
let database;
let known = ""; // what this tab last saved or adopted. To save it again would undo another tab's later change

export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** @type {(key: string) => string | undefined} */
export const urlOf = (key) => photos.get(key);

/** @type {(key: string) => string | undefined} */
export const jpegOf = (key) => photos.get(key)?.slice(PREFIX.length);

/** The photo can be used even if it cannot be stored. @type {(key: string, jpeg: string) => Promise<unknown>} */
export function keepPhoto(key, jpeg) {
  photos.set(key, PREFIX + jpeg);
  return inStore((store) => store.put(PREFIX + jpeg, key));
}

/** @type {(saved: Saved) => void} */
export function save({ wording, work, past, future, shown, count }) {
  const text = JSON.stringify({ wording, work, past, future, shown, count });
  if (text !== known) localStorage.setItem(KEY, (known = text));
}

/** @type {() => Promise<Saved?>} */
export async function load() {
  const saved = JSON.parse(localStorage.getItem(KEY) ?? "null");
  for (const key of saved ? photosOf(saved) : []) {
    if (!photos.has(key)) photos.set(key, await inStore((store) => store.get(key)));
  }
  known = JSON.stringify(saved);
  return saved;
}

/** Removes the photos that no undo can bring back. @type {(saved: Saved) => Promise<void>} */
export async function prune(saved) {
  const used = photosOf(saved);
  for (const key of await inStore((store) => store.getAllKeys())) {
    if (!used.has(String(key))) await inStore((store) => store.delete(key));
  }
}

/** Tabs share one work, or each would save over the other's. @type {(adopt: (saved: Saved) => void) => void} */
export function followOtherTabs(adopt) {
  addEventListener("storage", async (event) => {
    const saved = event.key === KEY && (await load());
    if (saved) adopt(saved);
  });
}

/** @type {(saved: Saved) => Set<string>} */
function photosOf({ work, past, future }) {
  const steps = [work, ...past, ...future].flatMap((one) => [...one.steps, ...(one.result?.order.steps ?? [])]);
  return new Set(steps.map((step) => step.photo));
}

/** @type {<T>(ask: (store: IDBObjectStore) => IDBRequest<T>) => Promise<T>} */
async function inStore(ask) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open(KEY);
    opening.onupgradeneeded = () => opening.result.createObjectStore("photos");
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction("photos", "readwrite");
  const request = ask(transaction.objectStore("photos"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}
