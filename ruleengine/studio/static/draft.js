// The edits that are not saved yet, with undo. The browser keeps them, so they outlive the page and the server.
// An edit is {place, text, was}: the keys that lead to a value, what was typed, and what the files had written there.
import { outline } from "./ruleset.js";
import { batch, computed, effect, signal } from "./vendor/preact.js";

const UNDO_STEPS = 200;

const kept = signal([]);
const past = signal([]);
const future = signal([]);

/** The edit that is still being typed. It counts at once, and becomes a step to undo when it is entered. */
export const typing = signal(null);

/** Set when the browser has no room for the draft. */
export const unstored = signal(false);

export const cellKey = ({ place }) => JSON.stringify(place);
export const edits = computed(() => (typing.value ? merged(kept.value, [typing.value]) : kept.value));
export const editsByCell = computed(() => new Map(edits.value.map((edit) => [cellKey(edit), edit])));
export const canUndo = computed(() => past.value.length > 0);
export const canRedo = computed(() => future.value.length > 0);

/** The newest edits go last. One whose `text` is null takes an earlier edit back. */
function merged(earlier, changes) {
  const cells = new Map(earlier.map((edit) => [cellKey(edit), edit]));
  for (const change of changes) {
    const key = cellKey(change);
    cells.delete(key);
    if (change.text !== null) cells.set(key, change);
  }
  return [...cells.values()];
}

/** Applies edits as one step to undo. */
export function change(changes) {
  const next = merged(kept.value, changes);
  batch(() => {
    typing.value = null;
    if (JSON.stringify(next) === JSON.stringify(kept.value)) return;
    past.value = [...past.value.slice(1 - UNDO_STEPS), kept.value];
    future.value = [];
    kept.value = next;
  });
}

export const takeBack = (some) => change(some.map((edit) => ({ ...edit, text: null })));

function step(from, to) {
  if (!from.value.length) return;
  batch(() => {
    typing.value = null;
    to.value = [...to.value, kept.value];
    kept.value = from.value.at(-1);
    from.value = from.value.slice(0, -1);
  });
}

export const undo = () => step(past, future);
export const redo = () => step(future, past);

/** Starts afresh from `edits`, with nothing to undo. */
export function restart(edits = []) {
  batch(() => {
    [kept.value, typing.value, past.value, future.value] = [edits, null, [], []];
  });
}

const storageKey = computed(() => outline.value && `draft ${outline.value.identity}`);
const restore = () => restart(JSON.parse(localStorage.getItem(storageKey.peek())) ?? []);

storageKey.subscribe(restore);
addEventListener("storage", (event) => event.key === storageKey.value && restore());
effect(() => {
  const text = JSON.stringify(edits.value);
  if (!storageKey.peek()) return;
  try {
    localStorage.setItem(storageKey.peek(), text);
    unstored.value = false;
  } catch {
    unstored.value = true;
  }
});
