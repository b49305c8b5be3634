// Says what a heat map's colours and marks mean.
import { brief, counted, spell } from "../format.js";
import { html } from "../vendor/preact.js";

export function Legend({ scale, better, moved, marked, write = brief }) {
  return html`<footer class="legend">
    ${scale.stops &&
    html`<div class="ramp">
      <div style="background:linear-gradient(to right,${scale.stops.join()})" />
      ${scale.ticks.map((tick) => html`<span>${write(tick)}</span>`)}
    </div>`}
    ${scale.logarithmic && html`<span>Log scale</span>`}
    ${scale.categories?.map((name) => html`<span><i class="swatch" style=${scale.style(name)} />${spell(name)}</span>`)}
    ${better && html`<span>A ${better} value is better for the row</span>`}
    ${marked && html`<span><i class="swatch guess" />Rests on a placeholder</span>`}
    ${moved != null && html`<span class="moves"><i class="swatch moved" />${counted(moved, "cell")} moved</span>`}
  </footer>`;
}
