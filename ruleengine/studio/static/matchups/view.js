// The Matchups view: a report, and beside it the cell that was clicked.
import { address, amend } from "../address.js";
import { html } from "../vendor/preact.js";
import { CellPanel } from "./cell.js";
import { Report, shownReport } from "./report.js";

export function Matchups() {
  const { row, column } = address.value.query;
  const report = shownReport();
  const chosen = report !== undefined && row !== undefined && column !== undefined ? { row, column } : null;
  return html`<main class="matchups">
    <${Report} chosen=${chosen} onChoose=${amend} />
    ${chosen && html`<${CellPanel} report=${report} ...${chosen} onClose=${() => amend({ row: null, column: null })} />`}
  </main>`;
}
