// Each change of the state is drawn and saved.

/** @import {Server} from "./state.js" */
import { derive } from "./actions.js";
import { patch } from "./dom.js";
import { addPhotos } from "./photos.js";
import { begin, fresh, set, state } from "./state.js";
import { followOtherTabs, load, prune, save } from "./storage.js";
import { tell } from "./tasks.js";
import { pageView } from "./views.js";
import { say } from "./words.js";

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
const wording = navigator.language.startsWith("zh") ? "zh" : "en";
let [pause, hasWarned] = [0, false];

function changed() {
  const focused = document.activeElement;
  document.documentElement.lang = state.wording;
  document.title = say("heading")[state.wording];
  patch(root, pageView(state));
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
  clearTimeout(pause);
  pause = setTimeout(derive, 200);
  try {
    save(state);
  } catch {
    if (hasWarned) return;
    hasWarned = true;
    tell(say("unsaved"));
  }
}

/** @type {() => Promise<Server>} */
async function reachServer() {
  for (;;) {
    try {
      return await (await fetch("offer")).json();
    } catch {
      root.textContent = say("unreachable")[wording];
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  }
}

const [server, saved] = await Promise.all([reachServer(), load().catch(() => null)]);
begin({ ...fresh(server, wording), ...saved }, changed);
if (saved) prune(saved);
followOtherTabs(set);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  addPhotos([...event.dataTransfer.files]);
});
