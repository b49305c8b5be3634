// Keeps an answer from the server in step with its question, the draft and the files.
import { edits } from "./draft.js";
import { outline } from "./ruleset.js";
import { ask, diagnosticsOf } from "./server.js";
import { useLayoutEffect, useState } from "./vendor/preact.js";

const urgent = new Set();
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Work that can wait does, until what is on screen has been worked out and painted. */
async function turn(wait) {
  do {
    await Promise.allSettled(urgent);
    await pause(wait);
  } while (urgent.size);
}

/**
 * Gives {data, asked, diagnostics, pending}. `data` is the last good answer and `asked` its question, so a view
 * stays up while newer work runs or fails. A newer question cancels the older one, and null asks nothing.
 * With `wait`, in milliseconds, it yields to questions that have none.
 * With `again`, an edit does not make it ask again, and a new value of `again` does.
 */
export function useAnswer(name, question, { wait = 0, again } = {}) {
  const [state, setState] = useState({});
  const draft = again === undefined ? edits.value : again;
  const key = JSON.stringify([name, question, outline.value.revision]);

  useLayoutEffect(() => {
    if (!question) return;
    const control = new AbortController();
    const settle = (news) => control.signal.aborted || setState((old) => ({ ...old, ...news, key, draft }));
    const send = () =>
      ask(name, { ...question, edits: edits.peek() }, control.signal).then(
        (data) => settle({ data, asked: question, diagnostics: null }),
        (error) => settle({ diagnostics: diagnosticsOf(error) }),
      );
    if (wait) {
      turn(wait).then(() => control.signal.aborted || send());
    } else {
      const request = send().then(() => urgent.delete(request));
      urgent.add(request);
    }
    return () => control.abort();
  }, [key, draft]);

  return { ...state, pending: state.key !== key || state.draft !== draft };
}
