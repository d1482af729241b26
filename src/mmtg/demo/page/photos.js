// Adding and arranging photos.

/** @import {Album, Step} from "./state.js" */
import { ask, Refusal } from "./server.js";
import { change, languageOf, set, state } from "./state.js";
import { keepPhoto, newId } from "./storage.js";
import { hear, run, tell } from "./tasks.js";
import { say } from "./words.js";

/** @typedef {{jpeg: string, taken: number?, screenshot: boolean}} Photo */

const room = () => state.server.limits.photos - state.work.steps.length;

/** @type {(files: File[]) => void} */
export const addPhotos = (files) => run(say("adding"), (signal) => add(files, signal));

/** The whole album is sent in small copies, and then the few that were picked in large ones.
 * @type {(files: File[]) => void} */
export const pickPhotos = (files) =>
  run(say("adding"), async (signal) => {
    const { limits } = state.server;
    if (files.length > limits.album) throw new Refusal(say("largeAlbum", { most: limits.album }));
    if (!room()) throw new Refusal(say("full", { most: limits.photos, left: files.length }));
    const album = [];
    for (const file of files) {
      const photo = await read(file, files, signal, "&album");
      if (photo && !photo.screenshot)
        album.push({ file, jpeg: photo.jpeg, time: photo.taken ?? file.lastModified / 1000 });
    }
    album.sort((one, other) => one.time - other.time);
    const asked = { topic: state.work.options.topic ?? "", count: Math.min(state.count, room()) };
    const jpegs = album.map((one) => one.jpeg);
    /** @type {number[]} */
    const kept = await ask("pick", { language: languageOf(state), ...asked, jpegs }, signal, hear);
    if (!kept.length) throw new Refusal(say("nonePicked"));
    await add(
      album.filter((_, at) => kept.includes(at)).map((one) => one.file),
      signal,
    );
  });

/** @type {(album: Album) => void} */
export const showExample = (album) =>
  run(say("adding"), async (signal) => {
    const steps = [];
    for (const name of album.files) {
      const file = await (await fetch(`page/${name}`, { signal })).blob();
      steps.push(await keep(await ask("photo", file, signal)));
    }
    change({ steps, options: { ...state.work.options, topic: album.topic[languageOf(state)] } });
  });

/** @type {(photo: string, by: number) => void} */
export function movePhoto(photo, by) {
  const steps = [...state.work.steps];
  const at = steps.findIndex((step) => step.photo === photo);
  steps.splice(at + by, 0, ...steps.splice(at, 1));
  change({ steps });
}

/** @type {(photo: string) => void} */
export const removePhoto = (photo) => change({ steps: state.work.steps.filter((step) => step.photo !== photo) });

/** @type {(photo: string, note: string) => void} */
export const setNote = (photo, note) =>
  change({ steps: state.work.steps.map((step) => (step.photo === photo ? { photo, note } : step)) }, photo);

/** Each file goes alone, so a bad one costs no other. @type {(files: File[], signal: AbortSignal) => Promise<void>} */
async function add(files, signal) {
  const batch = newId();
  for (const [at, file] of files.entries()) {
    if (!room()) return tell(say("full", { most: state.server.limits.photos, left: files.length - at }));
    const photo = await read(file, files, signal);
    if (photo) {
      const step = await keep(photo);
      change({ steps: [...state.work.steps, step] }, batch);
    }
  }
}

/** @type {(file: File, files: File[], signal: AbortSignal, query?: string) => Promise<Photo?>} */
async function read(file, files, signal, query = "") {
  const { upload } = state.server.limits;
  set({ busy: say("addingOne", { number: files.indexOf(file) + 1, total: files.length }) });
  try {
    if (file.size > upload) throw new Refusal(say("oversize", { name: file.name, most: upload / 2 ** 20 }));
    return await ask(`photo?name=${encodeURIComponent(file.name)}${query}`, file, signal);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(error.text);
    return null;
  }
}

/** @type {(photo: Photo) => Promise<Step>} */
async function keep({ jpeg }) {
  const photo = newId();
  await keepPhoto(photo, jpeg).catch(() => tell(say("unsaved")));
  return { photo, note: "" };
}
