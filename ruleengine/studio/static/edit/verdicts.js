// What the server makes of the draft: which edits it refuses, and which examples and laws hold.
import { link } from "../address.js";
import { useAnswer } from "../answers.js";
import { Empty, IconButton, Prose, Verdict } from "../controls.js";
import { Place } from "../diagnostics.js";
import { takeBack } from "../draft.js";
import { counted, sentence } from "../format.js";
import { html } from "../vendor/preact.js";
import { refusalText } from "./status.js";

/** Laws take longest, so they wait longest, and a further edit cancels them. */
export function useVerdicts() {
  const review = useAnswer("review", {}, { wait: 40 });
  const examples = useAnswer("examples", {}, { wait: 100 });
  const laws = useAnswer("laws", !examples.pending && {}, { wait: 150 });
  const all = [...(laws.data ?? []), ...(examples.data ?? [])];
  return {
    review: review.data ?? [],
    examples,
    laws,
    failing: all.filter(({ state }) => state === "fail").length,
    passing: all.filter(({ state }) => state === "pass").length,
    pending: examples.pending || laws.pending,
  };
}

export const RunLink = ({ run }) => run && html`<a href=${link("explain", run.pipeline, run.inputs)}>explain</a>`;

export const Row = ({ name, state, detail, source, run }) => html`<li class=${state}>
  <${Verdict} state=${state} />
  <p><${Prose} text=${sentence(name)} />${detail && html`<small><${Prose} text=${detail} /></small>`}</p>
  <${RunLink} run=${run} /><${Place} at=${source} />
</li>`;

export function Checks({ verdicts: { laws, examples } }) {
  const groups = [["law", laws], ["example", examples]].filter(([, { data }]) => data?.length);
  if (!groups.length && laws.data && examples.data) {
    return html`<${Empty} title="No examples or laws yet">Those that you write turn green or red here as you type.<//>`;
  }
  const list = (title, rows, pending) =>
    rows.length > 0 && html`<h3>${title}</h3><ul class="rows" aria-busy=${pending}>${rows.map((row) => html`<${Row} ...${row} />`)}</ul>`;
  const failing = groups.flatMap(([, { data }]) => data.filter(({ state }) => state === "fail"));
  return html`
    ${list(`${failing.length} failing`, failing, false)}
    ${groups.map(([noun, { data, pending }]) => {
      const rest = data.filter(({ state }) => state !== "fail");
      return list(counted(rest.length, noun), rest, pending);
    })}`;
}

export function Changes({ review }) {
  if (!review.length) return html`<${Empty} title="No edits yet">Type into a cell. Nothing is written until you save.<//>`;
  return html`<ul class="rows">
    ${review.slice(-300).reverse().map(
      (edit) => html`<li class=${edit.refused ? "fail" : ""}>
        <p>
          <code>${edit.label}</code> <span class="muted">${edit.saved || "new"}</span>
          ${(edit.saved || edit.text) && html` → <b>${edit.text || "cleared"}</b>`}
          ${edit.refused && html`<small><${Prose} text=${refusalText(edit.refused)} /></small>`}
          ${edit.theirs !== null && html`<small>Changed on disk to ${edit.theirs || "nothing"}. Saving asks which to keep.</small>`}
        </p>
        <${IconButton} icon="close" label="Take back ${edit.label}" onClick=${() => takeBack([edit])} />
      </li>`,
    )}
  </ul>`;
}
