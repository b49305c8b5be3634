// A long piece of work on the server, with progress and a way to cancel. It goes on while other views are shown.
import { Prose } from "../controls.js";
import { Diagnostics } from "../diagnostics.js";
import { edits } from "../draft.js";
import { sentence } from "../format.js";
import { outline } from "../ruleset.js";
import { diagnosticsOf, follow } from "../server.js";
import { html, signal } from "../vendor/preact.js";

const ENDED_EARLY = { code: "failed", severity: "error", message: "the work ended with no result", help: "see the studio's terminal" };
const basis = () => JSON.stringify([outline.value.revision, edits.value]);

export class Job {
  /** {running, task, share}, and in the end {result}, {diagnostics} or {cancelled}. */
  state = signal({});

  constructor(name) {
    this.name = name;
  }

  async start(question = {}) {
    const { signal } = (this.control = new AbortController());
    this.basis = basis();
    this.state.value = { running: true, task: "starting", share: 0 };
    try {
      for await (const line of follow(this.name, { ...question, edits: edits.value }, signal)) {
        this.state.value = { ...line, running: "share" in line };
      }
      if (this.state.value.running) this.state.value = { diagnostics: [ENDED_EARLY] };
    } catch (error) {
      this.state.value = signal.aborted ? { cancelled: true } : { diagnostics: diagnosticsOf(error) };
    }
  }

  /** Whether the draft or the files have changed since it started. */
  get stale() {
    return this.basis !== basis();
  }
}

/** `children` are the job's settings, which give way to its progress while it runs. */
export function JobBar({ job, caption, question, disabled, children }) {
  const { running, task, share, cancelled, diagnostics } = job.state.value;
  return html`<div class="settings job">
      ${running
        ? html`<progress value=${share ?? undefined} aria-label="Progress" />
            <span class="muted"><${Prose} text=${sentence(task)} /></span>
            <button type="button" onClick=${() => job.control.abort()}>Cancel</button>`
        : html`${children} ${cancelled && html`<span class="muted">Cancelled.</span>`}
            <button type="button" class="primary" disabled=${disabled} onClick=${() => job.start(question)}>${caption}</button>`}
    </div>
    <${Diagnostics} list=${diagnostics} />`;
}
