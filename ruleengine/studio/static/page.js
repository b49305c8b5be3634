// The page: a bar for the views and the draft, and one view under it.
import { address, link, linkBack, replaceAddress } from "./address.js";
import { IconButton, Prose, Verdict } from "./controls.js";
import { Diagnostics, SourceDialog } from "./diagnostics.js";
import { canRedo, canUndo, change, edits, redo, typing, undo, unstored } from "./draft.js";
import { SaveDialog } from "./edit/save.js";
import { useVerdicts } from "./edit/verdicts.js";
import { Edit } from "./edit/view.js";
import { Explain } from "./explain/view.js";
import { counted, sentence } from "./format.js";
import { Matchups } from "./matchups/view.js";
import { outline, trouble, watch } from "./ruleset.js";
import { switchTheme } from "./theme.js";
import { html, render, signal, useEffect, useLayoutEffect } from "./vendor/preact.js";

const VIEWS = { matchups: Matchups, explain: Explain, edit: Edit };
const NOTICE_MS = 8000;
const saving = signal(false);
const notice = signal(null);

function beginSaving() {
  if (typing.value) change([typing.value]);
  saving.value = edits.value.length > 0;
}

addEventListener("keydown", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  const inText = event.target.matches("input"); // There, undo belongs to the text.
  const action = { s: beginSaving, z: !inText && (event.shiftKey ? redo : undo), y: !inText && redo }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});

function TopBar({ verdicts: { failing, passing, pending, review } }) {
  const { title, description } = outline.value;
  const refused = review.filter((edit) => edit.refused).length;
  const count = edits.value.length;
  const tool = (name) => linkBack("edit", { tool: name });
  return html`<header class="top">
    <h1 title=${description}><img src="/static/icon.svg" alt="" />${title}</h1>
    <nav>
      ${Object.keys(VIEWS).map(
        (view) => html`<a href=${linkBack(view)} aria-current=${view === address.value.view ? "page" : undefined}>${sentence(view)}</a>`,
      )}
    </nav>
    ${failing + passing > 0 &&
    html`<a class="pill checks" href=${tool("checks")} aria-busy=${pending}>
      <${Verdict} state=${failing ? "fail" : "pass"} />${failing ? `${counted(failing, "check")} failing` : `${counted(passing, "check")} passing`}
    </a>`}
    ${count > 0 &&
    html`<a class="pill draft" href=${tool("draft")}>
      <i class="dot" />${counted(count, "edit")}${refused > 0 && `, ${refused} refused`}${unstored.value && ", too large to keep on reload"}
    </a>`}
    <${IconButton} icon="undo" label="Undo" disabled=${!canUndo.value} onClick=${undo} />
    <${IconButton} icon="redo" label="Redo" disabled=${!canRedo.value} onClick=${redo} />
    <button type="button" class="primary" disabled=${!count} onClick=${beginSaving}>Save</button>
    <${IconButton} icon="theme" label="Switch between light and dark" onClick=${switchTheme} />
  </header>`;
}

function Studio() {
  const verdicts = useVerdicts();
  const { view } = address.value;
  const View = Object.hasOwn(VIEWS, view) && VIEWS[view];
  useLayoutEffect(() => {
    document.title = `${outline.value.title} · studio`;
    if (!View) replaceAddress(link(outline.value.reports.length ? "matchups" : "explain"));
  });
  useEffect(() => {
    const timer = setTimeout(() => (notice.value = null), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice.value]);
  const onSaved = (text) => ([saving.value, notice.value] = [false, text]);
  return html`
    <${TopBar} verdicts=${verdicts} />
    ${View && html`<${View} verdicts=${verdicts} />`}
    ${saving.value && html`<${SaveDialog} onClose=${() => (saving.value = false)} onSaved=${onSaved} />`}
    ${notice.value && html`<p class="notice" role="status"><${Prose} text=${notice.value} /></p>`}
    <${SourceDialog} />`;
}

function Trouble() {
  if (!trouble.value.length) return null;
  const unreachable = trouble.value[0].code === "unreachable";
  return html`<aside class="trouble" role="alert">
    <h2>${unreachable ? "The studio has stopped" : "The files don't load"}<span class="muted">Showing the last good version</span></h2>
    <${Diagnostics} list=${trouble.value} />
  </aside>`;
}

const Page = () => html`${outline.value && html`<${Studio} />`}<${Trouble} />`;

render(html`<${Page} />`, document.body);
watch();
