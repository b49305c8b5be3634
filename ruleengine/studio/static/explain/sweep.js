// One output as one numeric input goes through a range. Under a draft, the saved curve is drawn dashed.
import { address, amend } from "../address.js";
import { useAnswer } from "../answers.js";
import { Chart } from "../chart.js";
import { categoryColour } from "../colours.js";
import { Captioned, Select, TextBox } from "../controls.js";
import { Diagnostics } from "../diagnostics.js";
import { percent, spell, words } from "../format.js";
import { html } from "../vendor/preact.js";
import { declarationAt, isNumeric, pinned } from "./inputs.js";

/** From zero or the lower bound to a round number well past the value in use. */
function usualRange({ minimum, maximum }, value) {
  const reach = Math.max(Math.abs(value) * 2, 20);
  const round = Math.ceil(reach / 10 ** Math.floor(Math.log10(reach))) * 10 ** Math.floor(Math.log10(reach));
  const narrow = minimum != null && maximum != null && maximum - minimum <= 200;
  return narrow ? [minimum, maximum] : [Math.max(minimum ?? -Infinity, value < 0 ? -round : 0), Math.min(maximum ?? Infinity, round)];
}

/** Of the numbers that the run read, the last is likeliest to show a breakpoint: armour comes after attack. */
function likeliest(paths, steps) {
  const reads = (steps) => steps.flatMap((step) => [...step.reads, ...reads(step.steps)]);
  const read = reads(steps).filter((each) => paths.includes(each.text));
  return (read.findLast((each) => each.value !== 0 && !each.note?.startsWith("default")) ?? read.at(-1))?.text ?? paths[0];
}

function lines({ points, draft, saved = {} }, stepped, now) {
  const line = (name, heights, place, dashed) => ({
    type: "line", name, color: categoryColour(place), showSymbol: points.length < 3, step: stepped && "end",
    lineStyle: dashed ? { type: "dashed", width: 1.5, opacity: 0.7 } : { width: 2.5 },
    data: points.map((point, at) => [point, heights[at]]),
  });
  const series = Object.entries(draft).flatMap(([name, heights], place) => [
    line(name, heights, place),
    ...(saved[name] && String(saved[name]) !== String(heights) ? [line(`${name}, as saved`, saved[name], place, true)] : []),
  ]);
  const markLine = { silent: true, symbol: "none", label: { show: false }, lineStyle: { color: "#8a93a5" }, data: [{ xAxis: now }] };
  return series.map((each, place) => (place === 0 && Number.isFinite(now) ? { ...each, markLine } : each));
}

export function Sweep({ pipeline, inputs, values, steps }) {
  const { _sweep, _from, _to, _output } = address.value.query;
  const paths = Object.keys(values).filter((path) => isNumeric(declarationAt(pipeline, path)?.type));
  const path = paths.includes(_sweep) ? _sweep : likeliest(paths, steps);
  const output = pipeline.outputs.find(({ name }) => name === _output) ?? pipeline.outputs[0];
  const declared = path && declarationAt(pipeline, path);
  const now = Number(values[path]?.[path]);
  const usual = path ? usualRange(declared, now || 0) : [];
  const [start, end] = [_from, _to].map((text, side) => (text && Number.isFinite(Number(text)) ? Number(text) : usual[side]));
  const whole = declared?.type.name === "integer";
  const question = path && { pipeline: pipeline.name, inputs: pinned(inputs, values, path), path, start, end, whole, output: output.name };
  const { data, asked, diagnostics, pending } = useAnswer("sweep", question, { wait: 60 });
  if (!path) return null;

  const type = output.type.name === "map" ? output.type.item : output.type;
  const series = data ? lines(data, !pipeline.random && type.name !== "number", now) : [];
  const option = {
    xAxis: { type: "value", name: asked?.path, nameGap: 26, min: asked?.start, max: asked?.end, minInterval: Number(whole) },
    yAxis: isNumeric(type) ? { type: "value" } : { type: "value", min: 0, max: 1, axisLabel: { formatter: percent } },
    tooltip: { valueFormatter: (value) => (value == null ? "–" : isNumeric(type) ? spell(value, 6) : percent(value)) },
    legend: series.length > 1 || !isNumeric(type),
    series,
  };
  const bound = (name, caption, side) =>
    html`<${Captioned} caption=${caption}>
      <${TextBox} class="short" label="Sweep ${caption}" value=${address.value.query[name]} placeholder=${spell(usual[side])}
        inputmode="decimal" onType=${(text) => amend({ [name]: text || null, _sweep: path })} />
    <//>`;
  return html`<section class="panel sweep" aria-busy=${pending}>
    <header class="bar">
      <h2>Sweep<span class="muted">${`${pipeline.random && isNumeric(type) ? "mean " : ""}${pipeline.outputs.length > 1 ? "" : words(output.name)}`}</span></h2>
      ${pipeline.outputs.length > 1 &&
      html`<${Select} label="Output to draw" value=${output.name} options=${pipeline.outputs.map(({ name }) => name)} onChoose=${(name) => amend({ _output: name })} />`}
    </header>
    <div class="settings">
      <${Select} label="Input to sweep" value=${path} options=${paths} onChoose=${(to) => amend({ _sweep: to, _from: null, _to: null })} />
      ${bound("_from", "from", 0)} ${bound("_to", "to", 1)}
    </div>
    <${Diagnostics} list=${diagnostics} />
    <${Chart} label="${output.name} against ${path}" option=${option} />
    ${data?.failed > 0 && html`<p class="about">${data.failed} of ${data.points.length} points fail: ${data.failure[0].message}</p>`}
  </section>`;
}
