// Explains one cell of a report: its value, and the runs behind it.
import { link } from "../address.js";
import { useAnswer } from "../answers.js";
import { Choice, Empty, IconButton } from "../controls.js";
import { Diagnostics } from "../diagnostics.js";
import { Odds } from "../explain/odds.js";
import { FIRST_SEED, Outputs, Waterfall } from "../explain/run.js";
import { spell, words } from "../format.js";
import { outline } from "../ruleset.js";
import { html, useState } from "../vendor/preact.js";

export function CellPanel({ report, row, column, onClose }) {
  const cell = useAnswer("cells", { report, rows: [row], columns: [column] }).data?.cells[0][0];
  const calls = useAnswer("calls", { report, row, column }).data;
  const [place, setPlace] = useState(0);
  const call = calls?.[place] ?? calls?.[0];
  return html`<aside class="panel cell-panel" aria-label="The chosen cell">
    <header class="bar">
      <h2>${words(row)}${column !== "value" && html` <span class="muted">→</span> ${words(column)}`}</h2>
      ${call && html`<a class="button" href=${link("explain", call.pipeline, call.inputs)}>Open in Explain</a>`}
      <${IconButton} icon="close" label="Close" onClick=${onClose} />
    </header>
    <div class="scrolls">
      ${cell?.error && html`<${Diagnostics} list=${[{ code: "error", severity: "error", message: cell.error }]} />`}
      ${cell && !cell.error &&
      html`<${Outputs} outputs=${{ [report]: cell.value }} saved=${"was" in cell && { [report]: cell.was }} />`}
      ${calls?.length > 1 &&
      html`<${Choice} look="tabs" label="Run" value=${calls.indexOf(call)} onChoose=${setPlace}
        options=${calls.map((each, at) => [at, `${at + 1}. ${words(each.pipeline)}`])} />`}
      ${call && html`<${Call} key=${call.pipeline} ...${call} />`}
      ${calls?.length === 0 && html`<${Empty} title="No run behind it">This cell's formula calls no pipeline.<//>`}
    </div>
  </aside>`;
}

function Call({ pipeline, inputs }) {
  const { data, diagnostics } = useAnswer("explain", { pipeline, inputs, seed: FIRST_SEED });
  const random = outline.value.pipelines[pipeline]?.random;
  const given = Object.entries(inputs).map(([path, text]) => `${path}=${spell(text)}`);
  return html`
    ${random && html`<${Odds} pipeline=${pipeline} inputs=${inputs} />`}
    <p class="about call"><code title=${given.join(", ")}>${random && "One run of "}${pipeline}(${given.join(", ")})</code></p>
    <${Diagnostics} list=${diagnostics ?? data?.failure} />
    ${data?.steps && html`<${Waterfall} steps=${data.steps} />`}`;
}
