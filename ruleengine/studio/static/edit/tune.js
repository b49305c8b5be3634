// Searches for values that make the laws hold, and puts them in the draft if asked.
import { Captioned, Select, TextBox } from "../controls.js";
import { change, editsByCell, cellKey } from "../draft.js";
import { counted } from "../format.js";
import { outline } from "../ruleset.js";
import { html, signal } from "../vendor/preact.js";
import { Job, JobBar } from "./jobs.js";
import { Row } from "./verdicts.js";

export const tuning = new Job("tune");
const settings = signal({ vary: "", step: "", low: "", high: "" });

export function Tune() {
  const { tunable } = outline.value;
  const { result } = tuning.state.value;
  const question = { ...settings.value, vary: tunable.includes(settings.value.vary) ? settings.value.vary : tunable[0] };
  const set = (name) => (text) => (settings.value = { ...settings.value, [name]: text });
  const box = (name, caption) => html`<${Captioned} caption=${caption}>
    <${TextBox} class="short" label=${caption} placeholder="auto" value=${question[name]} onType=${set(name)} />
  <//>`;
  return html`
    <${JobBar} job=${tuning} caption="Run tune" question=${question} disabled=${!tunable.length}>
      <${Captioned} caption="Vary"><${Select} label="Vary" value=${question.vary} options=${tunable} onChoose=${set("vary")} /><//>
      ${box("step", "Step")} ${box("low", "From")} ${box("high", "To")}
    <//>
    ${result ? html`<${Proposal} ...${result} />` : html`<p class="about">Looks for few and small changes that make every law hold.</p>`}`;
}

function Proposal({ changes, mended, broken }) {
  const taken = changes.every((edit) => editsByCell.value.get(cellKey(edit))?.text === edit.text);
  const count = counted(changes.length, "change");
  const summary = broken.length
    ? `No proposal found. The best try has ${count}.`
    : changes.length ? `Every law holds with ${count}.` : "Every law holds already.";
  const take = () => change(changes.map(({ place, text, was }) => ({ place, text, was })));
  return html`
    <div class="settings job">
      <span class="muted">${summary}${tuning.stale && !taken && " The draft has changed since."}</span>
      ${changes.length > 0 && html`<button type="button" disabled=${taken} onClick=${take}>${taken ? "In the draft" : "Put in the draft"}</button>`}
    </div>
    <ul class="rows">
      ${broken.map((law) => html`<${Row} state="fail" ...${law} />`)}
      ${changes.map(({ label, old, text }) => html`<li><p><code>${label}</code> <span class="muted">${old}</span> → <b>${text}</b></p></li>`)}
      ${mended.map((name) => html`<${Row} state="pass" name=${name} detail="now holds" />`)}
    </ul>`;
}
