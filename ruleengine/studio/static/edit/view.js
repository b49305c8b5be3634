// The Edit view: a sheet, the heat map that it moves, and below them the checks and the tools.
import { address, amend, link, replaceAddress } from "../address.js";
import { useAnswer } from "../answers.js";
import { Choice, Empty, TextBox } from "../controls.js";
import { Diagnostics } from "../diagnostics.js";
import { cellKey, change, edits } from "../draft.js";
import { Report, shownReport } from "../matchups/report.js";
import { outline } from "../ruleset.js";
import { html, useMemo, useState } from "../vendor/preact.js";
import { Audit, auditing } from "./audit.js";
import { withDrafted } from "./cells.js";
import { asId } from "./clipboard.js";
import { Sheet } from "./sheet.js";
import { Tune, tuning } from "./tune.js";
import { Changes, Checks } from "./verdicts.js";

export function Edit({ verdicts }) {
  const { sheets } = outline.value;
  const { subject, query } = address.value;
  const name = sheets.includes(subject) ? subject : sheets[0];
  const refusals = new Map(verdicts.review.filter(({ refused }) => refused).map((edit) => [cellKey(edit), edit.refused]));
  const edited = new Set(edits.value.map(({ place }) => place[0]));
  return html`<main class="edit">
    <section class="panel sheets">
      <${Choice} look="tabs" label="Sheet" value=${name} onChoose=${(to) => replaceAddress(link("edit", to, query))}
        options=${sheets.map((each) => [each, html`${each}${edited.has(each) && html`<i class="dot" />`}`])} />
      ${name
        ? html`<${NamedSheet} key=${name} name=${name} refusals=${refusals} />`
        : html`<${Empty} title="Nothing to edit">This ruleset has no kinds, tables or constants.<//>`}
    </section>
    <${Tools} verdicts=${verdicts} />
    <${Report} onChoose=${(cell) => (location.hash = link("matchups", null, { report: shownReport(), ...cell }))} />
  </main>`;
}

function NamedSheet({ name, refusals }) {
  const { data, diagnostics } = useAnswer("sheet", { name }, { again: 0 });
  const [filter, setFilter] = useState("");
  const [focus, setFocus] = useState(null);
  const [added, setAdded] = useState([]); // Cells of a table with integer keys, which are no edits until typed in.
  const places = JSON.stringify(edits.value.map(({ place }) => place));
  const whole = useMemo(() => data && withDrafted({ ...data, name, saved: new Set(data.rows) }, [...edits.value, ...added]), [data, places, added]);
  const sheet = useMemo(() => whole && { ...whole, rows: whole.rows.filter((row) => row.includes(asId(filter))) }, [whole, filter]);
  if (!sheet) return html`<${Diagnostics} list=${diagnostics} />`;

  function add(event) {
    const keys = event.target.value.split(",").map(asId).filter(Boolean);
    if (event.key !== "Enter" || keys.length !== sheet.keys) return;
    const row = keys.slice(0, sheet.headings.length).join(", ");
    if (sheet.sort === "table") setAdded([...added, { place: [name, ...keys] }]);
    else if (!whole.rows.includes(row)) change([{ place: [name, ...keys], text: "", was: "" }]);
    event.target.value = "";
    setFilter("");
    setFocus({ row });
  }

  const adds = sheet.sort === "kind" ? `New ${name}` : `New ${[...sheet.headings, sheet.across].filter(Boolean).join(", ")}`;
  return html`
    <div class="settings">
      <${TextBox} type="search" label="Find a row" placeholder="Find a row" value=${filter} onType=${setFilter} />
      ${sheet.grows && html`<input aria-label=${adds} placeholder="${adds}, then Enter" autocomplete="off" onKeyDown=${add} />`}
    </div>
    <${Sheet} sheet=${sheet} refusals=${refusals} focus=${focus} />`;
}

function Tools({ verdicts }) {
  const { failing, review } = verdicts;
  const busy = (job) => job.state.value.running && html`<i class="dot" />`;
  const tools = [
    ["checks", html`Checks${failing > 0 && html`<i class="count fail">${failing}</i>`}`],
    ["draft", html`Draft${review.length > 0 && html`<i class="count">${review.length}</i>`}`],
    ["tune", html`Tune${busy(tuning)}`],
    ["audit", html`Audit${busy(auditing)}`],
  ];
  const [tool] = tools.find(([name]) => name === address.value.query.tool) ?? tools[0];
  const Tool = { checks: Checks, draft: Changes, tune: Tune, audit: Audit }[tool];
  return html`<section class="panel tools">
    <${Choice} look="tabs" label="Tool" value=${tool} options=${tools} onChoose=${(to) => amend({ tool: to })} />
    <div class="scrolls"><${Tool} verdicts=${verdicts} review=${review} /></div>
  </section>`;
}
