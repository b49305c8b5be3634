// A form for any pipeline's inputs, made from their declarations. A blank control shows the value in use.
import { Icon, IconButton, Select, TextBox } from "../controls.js";
import { spell, words } from "../format.js";
import { outline } from "../ruleset.js";
import { html, useState } from "../vendor/preact.js";
import { isGiven, isNumeric, withInput } from "./inputs.js";

const kindOf = (type) => outline.value.kinds[type.of];
const idOptions = (ids) => ids.map((id) => [id, words(id)]);

export function Form({ pipeline, inputs, values, onChange }) {
  const form = {
    inputs,
    values,
    text: (path) => inputs[path] ?? (isGiven(inputs, path) ? "{}" : values[path] && (values[path][path] ?? "{}")),
    set: (path, text) => onChange(withInput(inputs, values, path, text)),
  };
  return html`<div class="form">
    ${pipeline.inputs.map((declared) => html`<${Input} key=${declared.name} ...${{ form, declared }} path=${declared.name} />`)}
  </div>`;
}

function Input({ form, declared, path, onRemove }) {
  const { type, description, minimum, maximum } = declared;
  const [toggled, setToggled] = useState(null);
  const kind = type.name === "entity" && kindOf(type);
  const hasFields = kind?.fields?.length > 0 && form.text(path) !== "null";
  const changed = Object.keys(form.inputs).some((each) => each.startsWith(`${path}.`));
  const open = hasFields && (toggled ?? (changed || (!kind.ids.length && declared.required)));
  const bounds = [minimum != null && `at least ${spell(minimum)}`, maximum != null && `at most ${spell(maximum)}`];
  const Control = kind ? Entity : type.name === "boolean" ? Flag : type.name === "set" ? Members : type.key?.of ? Entries : Typed;
  const name = words(path.split(".").at(-1));
  return html`<div class="input ${isGiven(form.inputs, path) ? "given" : ""}">
    <div class="name" title=${[description, [type.text, ...bounds].filter(Boolean).join(", ")].filter(Boolean).join("\n")}>
      ${hasFields
        ? html`<button type="button" aria-expanded=${open} onClick=${() => setToggled(!open)}><${Icon} name="open" />${name}</button>`
        : html`<span>${name}</span>`}
      ${onRemove && html`<${IconButton} icon="close" label="Remove ${path}" onClick=${onRemove} />`}
    </div>
    <${Control} ...${{ form, declared, path }} />
    ${open &&
    html`<div class="parts">
      ${kind.fields.map((field) => html`<${Input} key=${field.name} form=${form} declared=${field} path="${path}.${field.name}" />`)}
    </div>`}
  </div>`;
}

function Chosen({ form, declared, path, options }) {
  const text = form.text(path) ?? "";
  const all = [...options, ...(declared.type.optional ? [["null", "(none)"]] : [])];
  const other = all.some(([value]) => value === text) ? [] : [[text, words(text)]];
  return html`<${Select} label=${path} value=${text} options=${[...other, ...all]} onChoose=${(value) => form.set(path, value)} />`;
}

const Flag = (props) => html`<${Chosen} ...${props} options=${[["true", "true"], ["false", "false"]]} />`;

function Entity(props) {
  const { ids, fields } = kindOf(props.declared.type);
  return html`<${Chosen} ...${props} options=${[...idOptions(ids), ...(fields.length ? [["{}", "(custom)"]] : [])]} />`;
}

function Typed({ form, declared, path }) {
  const { type } = declared;
  const inUse = form.values[path]?.[path];
  const hint = isNumeric(type) && inUse && inUse !== "null" ? spell(Number(inUse), 6) : inUse;
  function nudge(event) {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step || !isNumeric(type)) return;
    event.preventDefault();
    form.set(path, spell((Number(form.text(path)) || 0) + step * (event.shiftKey ? 10 : 1)));
  }
  return html`<${TextBox} label=${path} value=${form.inputs[path]} placeholder=${hint || type.text} onKeyDown=${nudge}
    inputmode=${isNumeric(type) ? "decimal" : undefined} onType=${(text) => form.set(path, text || (declared.entry ? "" : null))} />`;
}

function Adder({ path, ids, onAdd }) {
  const add = (event) => (onAdd(event.target.value), (event.target.value = ""));
  return html`<${Select} class="adder" label="Add to ${path}" value="" options=${[["", "Add…"], ...idOptions(ids)]}
    disabled=${!ids.length} onChange=${add} />`;
}

function Members({ form, declared, path }) {
  const text = form.text(path) ?? "";
  const members = text === "null" ? [] : text.split(",").map((id) => id.trim()).filter(Boolean);
  const set = (ids) => form.set(path, ids.join(","));
  return html`
    <${Adder} path=${path} ids=${kindOf(declared.type.item).ids.filter((id) => !members.includes(id))} onAdd=${(id) => set([...members, id])} />
    ${members.length > 0 &&
    html`<div class="members">
      ${members.map(
        (id) => html`<span>${words(id)}<${IconButton} icon="close" label="Remove ${id}" onClick=${() => set(members.filter((each) => each !== id))} /></span>`,
      )}
    </div>`}`;
}

function Entries({ form, declared, path }) {
  const { key, item } = declared.type;
  const source = isGiven(form.inputs, path) ? form.inputs : (form.values[path] ?? {});
  const present = new Set(Object.keys(source).map((each) => each.startsWith(`${path}.`) && each.slice(path.length + 1).split(".")[0]));
  const { ids } = kindOf(key);
  const first = isNumeric(item) ? spell(Math.min(Math.max(1, declared.minimum ?? 1), declared.maximum ?? Infinity)) : null;
  const start = first ?? (item.name === "boolean" ? "true" : item.of ? (kindOf(item).ids[0] ?? "{}") : "");
  const entry = { ...declared, type: item, description: "", entry: true };
  return html`
    <${Adder} path=${path} ids=${ids.filter((id) => !present.has(id))} onAdd=${(id) => form.set(`${path}.${id}`, start)} />
    <div class="parts">
      ${ids.filter((id) => present.has(id)).map(
        (id) => html`<${Input} key=${id} form=${form} declared=${entry} path="${path}.${id}" onRemove=${() => form.set(`${path}.${id}`, null)} />`,
      )}
    </div>`;
}
