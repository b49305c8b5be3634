// Audits the draft.
import { counted } from "../format.js";
import { html } from "../vendor/preact.js";
import { Job, JobBar } from "./jobs.js";
import { Row } from "./verdicts.js";

export const auditing = new Job("audit");

const STATES = { error: "fail", warning: "warn", note: "skip" };

export function Audit() {
  const { result } = auditing.state.value;
  const found = result?.findings.filter(({ severity }) => severity !== "note").length;
  const summary = result
    ? `${found ? counted(found, "finding") : "Nothing found"} in ${counted(result.cases, "case")}` +
      `${result.waived ? `, ${result.waived} waived` : ""}${auditing.stale ? ", before the latest edits" : ""}.`
    : "Searches the draft for broken laws, exploits and dead content.";
  return html`
    <${JobBar} job=${auditing} caption="Run audit"><span class="muted">${summary}</span><//>
    <ul class="rows">
      ${result?.findings.map(
        (each) => html`<${Row} name=${each.message} state=${STATES[each.severity]} source=${each} run=${each.run}
          detail=${[each.code, each.help].filter(Boolean).join(": ")} />`,
      )}
      ${result?.laws.filter(({ fails }) => !fails).map(
        (law) => html`<${Row} name=${law.name} state=${law.cases ? "pass" : "skip"} detail=${law.verdict} source=${law.source} />`,
      )}
    </ul>`;
}
