// The Explain view. In its address, a name that starts with `_` is a setting; the others, and `seed`, are inputs.
import { address, amend, link, replaceAddress } from "../address.js";
import { useAnswer } from "../answers.js";
import { Captioned, Empty, IconButton, Prose, Select, TextBox } from "../controls.js";
import { Diagnostics, Place } from "../diagnostics.js";
import { sentence, words } from "../format.js";
import { outline } from "../ruleset.js";
import { html, useLayoutEffect } from "../vendor/preact.js";
import { Form } from "./form.js";
import { Odds } from "./odds.js";
import { FIRST_SEED, Outputs, Waterfall } from "./run.js";
import { Sweep } from "./sweep.js";

const isSetting = (name) => name.startsWith("_") || name === "seed";
const part = (query, wanted) => Object.fromEntries(Object.entries(query).filter(([name]) => isSetting(name) === wanted));
const start = (pipeline) => link("explain", pipeline.name, pipeline.start);

export function Explain() {
  const { pipelines } = outline.value;
  const pipeline = Object.hasOwn(pipelines, address.value.subject) ? pipelines[address.value.subject] : null;
  const first = Object.values(pipelines)[0];
  useLayoutEffect(() => void (!pipeline && first && replaceAddress(start(first))));
  if (pipeline) return html`<${Run} key=${pipeline.name} pipeline=${pipeline} />`;
  return html`<main><section class="panel"><${Empty} title="No pipelines yet">Declare one in the rules file.<//></section></main>`;
}

function Run({ pipeline }) {
  const { query } = address.value;
  const inputs = part(query, false);
  const seed = query.seed || FIRST_SEED;
  const { data, diagnostics } = useAnswer("explain", { pipeline: pipeline.name, inputs, seed });
  const problems = diagnostics ?? data?.failure;
  const values = data?.values ?? {};
  const setInputs = (next) => replaceAddress(link("explain", pipeline.name, { ...next, ...part(query, true) }));
  const example = pipeline.examples.findIndex((each) => JSON.stringify(each.inputs) === JSON.stringify(inputs));

  return html`<main class="explain">
    <section class="panel inputs">
      <header class="bar">
        <${Select} class="title" label="Pipeline" value=${pipeline.name}
          options=${Object.keys(outline.value.pipelines).map((name) => [name, sentence(words(name))])}
          onChoose=${(name) => (location.hash = start(outline.value.pipelines[name]))} />
      </header>
      <div class="scrolls">
        <p class="about"><span><${Prose} text=${pipeline.description} /> <${Place} at=${pipeline.source} /></span></p>
        ${pipeline.examples.length > 0 &&
        html`<${Select} class="examples" label="Example" value=${String(example)} onChoose=${(at) => at >= 0 && setInputs(pipeline.examples[at].inputs)}
          options=${[["-1", "Start from an example…"], ...pipeline.examples.map(({ name }, at) => [String(at), sentence(name)])]} />`}
        <${Form} pipeline=${pipeline} inputs=${inputs} values=${values} onChange=${setInputs} />
      </div>
    </section>
    <section class="panel run">
      <header class="bar">
        <h2>${pipeline.random ? "One run" : "The run"}</h2>
        ${pipeline.random &&
        html`<${Captioned} caption="seed">
            <${TextBox} class="short" label="Seed" value=${query.seed} placeholder=${FIRST_SEED} onType=${(text) => amend({ seed: text || null })} />
          <//>
          <${IconButton} icon="again" label="Roll again" onClick=${() => amend({ seed: Math.floor(Math.random() * 1e6) })} />`}
      </header>
      <${Diagnostics} list=${problems} />
      ${data?.steps &&
      html`<div class="scrolls ${problems ? "stale" : ""}">
        <${Outputs} outputs=${data.outputs} saved=${data.saved} />
        <${Waterfall} steps=${data.steps} />
      </div>`}
    </section>
    ${data &&
    html`<div class="charts">
      ${pipeline.random && html`<${Odds} pipeline=${pipeline.name} inputs=${inputs} />`}
      <${Sweep} pipeline=${pipeline} inputs=${inputs} values=${values} steps=${data.steps ?? []} />
    </div>`}
  </main>`;
}
