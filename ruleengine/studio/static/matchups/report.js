// A report with its controls, as both Matchups and Edit show it. The address holds every setting.
import { address, amend } from "../address.js";
import { Choice, Empty, Prose, Select, TextBox } from "../controls.js";
import { Diagnostics, Place } from "../diagnostics.js";
import { edits } from "../draft.js";
import { sentence, words } from "../format.js";
import { outline } from "../ruleset.js";
import { html } from "../vendor/preact.js";
import { HeatMap, useAxes } from "./heatmap.js";
import { SORTS } from "./ordering.js";

const OF_ONE_REPORT = { rows: null, columns: null, by: null, reversed: null, row: null, column: null };

export function shownReport() {
  const { reports } = outline.value;
  return reports.includes(address.value.query.report) ? address.value.query.report : reports[0];
}

export function Report({ chosen, onChoose }) {
  const report = shownReport();
  if (report !== undefined) return html`<${Loaded} key=${report} ...${{ report, chosen, onChoose }} />`;
  return html`<section class="panel">
    <${Empty} title="No reports yet">
      <${Prose} text="Add one under \`reports:\` in a content file, and it shows here as a heat map." />
    <//>
  </section>`;
}

function Loaded({ report, chosen, onChoose }) {
  const { query } = address.value;
  const { axes, diagnostics, noticeShape } = useAxes(report);
  const filter = (axis) =>
    axes?.[axis].labels.length > 1 &&
    html`<${TextBox} type="search" label="Filter ${axis}" placeholder="Filter ${words(axes[axis].name)}"
      value=${query[axis]} onType=${(text) => amend({ [axis]: text || null })} />`;
  const ways = [["", "Values"], axes?.numeric && ["change", "Change"], ["moved", "Moved"]].filter(Boolean);
  return html`<section class="panel report">
    <header class="bar">
      <${Select} class="title" label="Report" value=${report} options=${outline.value.reports.map((name) => [name, sentence(name)])}
        onChoose=${(name) => amend({ ...OF_ONE_REPORT, report: name })} />
      ${edits.value.length > 0 &&
      html`<${Choice} label="Show" value=${query.show ?? ""} options=${ways} onChoose=${(show) => amend({ show: show || null })} />`}
      <div class="filters">
        ${filter("rows")} ${filter("columns")}
        <${Select} label="Sort" value=${query.sort ?? ""} options=${SORTS}
          onChoose=${(sort) => amend({ sort: sort || null, by: null, reversed: null })} />
      </div>
    </header>
    ${diagnostics && !axes && html`<${Diagnostics} list=${diagnostics} />`}
    ${axes &&
    html`<p class="about">
        ${axes.description && html`<span><${Prose} text=${axes.description} /></span>`}
        <code title=${axes.formula}>${axes.formula}</code><${Place} at=${axes.source} />
      </p>
      <${HeatMap} ...${{ report, axes, noticeShape, chosen, onChoose }} />`}
  </section>`;
}
