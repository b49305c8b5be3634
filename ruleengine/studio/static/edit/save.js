// Shows the change to the YAML, and then writes it: in place, or as a new overlay.
import { useAnswer } from "../answers.js";
import { Captioned, Choice, Dialog, Prose, TextBox } from "../controls.js";
import { Diagnostics } from "../diagnostics.js";
import { cellKey, change, edits, editsByCell, restart, takeBack } from "../draft.js";
import { outline, refresh } from "../ruleset.js";
import { ask, diagnosticsOf } from "../server.js";
import { html, useState } from "../vendor/preact.js";
import { refusalText } from "./status.js";

/** The part of `line` in which it differs from `other` is marked. */
function marked(line, other) {
  if (other === undefined) return line;
  let [start, end] = [1, 0];
  while (start < line.length && line[start] === other[start]) start++;
  while (end < Math.min(line.length, other.length) - start && line.at(-1 - end) === other.at(-1 - end)) end++;
  return html`${line.slice(0, start)}<mark>${line.slice(start, line.length - end)}</mark>${line.slice(line.length - end)}`;
}

function Diff({ text }) {
  const lines = text.trimEnd().split("\n");
  const isName = (at) => lines[at]?.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ");
  const isPair = (at) => lines[at]?.[0] === "-" && lines[at + 1]?.[0] === "+" && lines[at - 1]?.[0] !== "-";
  return html`<div class="listing">
    ${lines.map((line, at) => {
      if (isName(at)) return html`<h3>${line.slice(4)}</h3>`;
      if (isName(at - 1)) return null;
      if (line.startsWith("@@")) return html`<div class="hunk">line ${line.match(/\+(\d+)/)[1]}</div>`;
      const other = isPair(at) ? lines[at + 1] : isPair(at - 1) ? lines[at - 1] : undefined;
      return html`<div class=${{ "+": "added", "-": "removed" }[line[0]] ?? ""}>${marked(line, other)}</div>`;
    })}
  </div>`;
}

function Conflict({ edit }) {
  const keepMine = () => change([{ ...editsByCell.value.get(cellKey(edit)), was: edit.theirs }]);
  return html`<li>
    <p><code>${edit.label}</code> changed on disk to <b>${edit.theirs || "nothing"}</b> after you made it <b>${edit.text || "blank"}</b>.</p>
    <button type="button" onClick=${keepMine}>Keep mine</button>
    <button type="button" onClick=${() => takeBack([edit])}>Take the file's</button>
  </li>`;
}

const Refused = ({ edit }) => html`<li>
  <p><code>${edit.label}</code> <${Prose} text=${refusalText(edit.refused)} /></p>
  <button type="button" onClick=${() => takeBack([edit])}>Take it back</button>
</li>`;

export function SaveDialog({ onClose, onSaved }) {
  const { editable, name: ruleset, revision } = outline.value;
  const { data, diagnostics, pending } = useAnswer("preview", {});
  const [inPlace, setInPlace] = useState(editable);
  const [name, setName] = useState(`overlays/${ruleset}_draft.yaml`);
  const [failure, setFailure] = useState(null);
  const [opened] = useState(revision);
  const refused = data?.review.filter((edit) => edit.refused) ?? [];
  const conflicts = (inPlace && data?.review.filter((edit) => edit.theirs !== null && !edit.refused)) || [];
  const obstacles = (inPlace && data?.obstacles) || [];
  const ready = data && !pending && edits.value.length > 0 && !refused.length && !conflicts.length && !obstacles.length;

  async function save() {
    try {
      const files = await ask(inPlace ? "save" : "save-overlay", { edits: edits.value, diff: data.diff, name });
      await refresh();
      if (inPlace) restart();
      const saved = files.length ? `Saved ${files.map((file) => `\`${file}\``).join(", ")}.` : "The files already say this.";
      onSaved(inPlace ? saved : `${saved} Use it with \`--overlay\`. The draft is still here.`);
    } catch (error) {
      setFailure(diagnosticsOf(error));
    }
  }

  const ways = [[true, "In place"], [false, "As a new overlay"]];
  return html`<${Dialog} title="Save the draft" onClose=${onClose}>
    <div class="settings">
      ${editable
        ? html`<${Choice} label="Where to save" value=${inPlace} options=${ways} onChoose=${(way) => (setInPlace(way), setFailure(null))} />`
        : html`<span class="muted">A bundled or compiled ruleset saves only as an overlay.</span>`}
      ${!inPlace && html`<${Captioned} caption="File"><${TextBox} class="wide" label="Overlay file" value=${name} onType=${setName} /><//>`}
    </div>
    ${inPlace && opened !== revision && html`<p class="about">The files changed on disk. This is your draft on top of them.</p>`}
    <ul class="rows objections">
      ${refused.map((edit) => html`<${Refused} edit=${edit} />`)} ${conflicts.map((edit) => html`<${Conflict} edit=${edit} />`)}
    </ul>
    <${Diagnostics} list=${failure ?? diagnostics ?? obstacles} />
    ${data && inPlace && data.diff && html`<${Diff} text=${data.diff} />`}
    ${data && !inPlace && html`<div class="listing">${data.overlay.trimEnd().split("\n").map((line) => html`<div class="added">${line || " "}</div>`)}</div>`}
    <footer class="bar">
      <button type="button" onClick=${onClose}>Cancel</button>
      <button type="button" class="primary" disabled=${!ready} onClick=${save}>${inPlace ? "Write the change" : "Write the overlay"}</button>
    </footer>
  <//>`;
}
