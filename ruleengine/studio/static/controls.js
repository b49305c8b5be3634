// Small controls that every view uses.
import { html, useLayoutEffect, useRef } from "./vendor/preact.js";

const ICONS = {
  undo: "M9 14 4 9l5-5M4 9h10.5a5.5 5.5 0 0 1 0 11H11",
  redo: "m15 14 5-5-5-5M20 9H9.5a5.5 5.5 0 0 0 0 11H13",
  close: "M6 6l12 12M18 6 6 18",
  check: "m5 12.5 4.5 4.5L19 7.5",
  alert: "M12 5v9M12 19v.01",
  dash: "M7 12h10",
  open: "m9 6 6 6-6 6",
  theme: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5",
  again: "M20 12a8 8 0 1 1-2.6-5.9L20 8.5M20 4v4.5h-4.5",
};

export const Icon = ({ name }) =>
  html`<svg class="icon ${name}" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

export const IconButton = ({ icon, label, ...rest }) =>
  html`<button type="button" class="bare" title=${label} aria-label=${label} ...${rest}><${Icon} name=${icon} /></button>`;

/** `options` holds values, or pairs of a value and its caption. */
const pairs = (options) => options.map((option) => (Array.isArray(option) ? option : [option, option]));

export function Select({ label, value, options, onChoose, ...rest }) {
  return html`<select aria-label=${label} value=${value} onChange=${(event) => onChoose(event.target.value)} ...${rest}>
    ${pairs(options).map(([option, caption]) => html`<option key=${option} value=${option}>${caption}</option>`)}
  </select>`;
}

/** A row of buttons of which one is pressed. `look` is "segmented" or "tabs". */
export function Choice({ label, value, options, onChoose, look = "segmented" }) {
  return html`<div class=${look} role="group" aria-label=${label}>
    ${pairs(options).map(
      ([option, caption]) =>
        html`<button type="button" aria-pressed=${option === value} onClick=${() => onChoose(option)}>${caption}</button>`,
    )}
  </div>`;
}

export function TextBox({ label, value, onType, ...rest }) {
  const typed = (event) => onType(event.target.value);
  return html`<input aria-label=${label} value=${value ?? ""} onInput=${typed} autocomplete="off" ...${rest} />`;
}

export const Captioned = ({ caption, children }) => html`<label class="captioned"><span>${caption}</span>${children}</label>`;

export const Empty = ({ title, children }) => html`<div class="empty"><h3>${title}</h3><p>${children}</p></div>`;

/** Text in which `backticks` mark code. */
export const Prose = ({ text }) => text.split("`").map((part, at) => (at % 2 ? html`<code>${part}</code>` : part));

/** A round mark for "pass", "fail", "warn" or "skip", told apart by shape as well as colour. */
export function Verdict({ state }) {
  const icon = { pass: "check", fail: "close", warn: "alert", skip: "dash" }[state];
  return html`<span class="verdict ${state}" role="img" aria-label=${state}><${Icon} name=${icon} /></span>`;
}

export function Dialog({ title, onClose, children }) {
  const dialog = useRef();
  useLayoutEffect(() => dialog.current.showModal(), []);
  return html`<dialog ref=${dialog} aria-label=${title} onClose=${onClose}>
    <header class="bar"><h2>${title}</h2><${IconButton} icon="close" label="Close" onClick=${onClose} /></header>
    ${children}
  </dialog>`;
}
