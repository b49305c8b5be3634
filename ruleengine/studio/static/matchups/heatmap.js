// A report as a heat map. The cells on screen come first; marks and whole-report figures follow when there is time.
import { address, amend } from "../address.js";
import { useAnswer } from "../answers.js";
import { categoryScale, numberScale } from "../colours.js";
import { Empty } from "../controls.js";
import { Diagnostics } from "../diagnostics.js";
import { edits } from "../draft.js";
import { brief, isNumber, signed, spell, words } from "../format.js";
import { cellAt, cellFinder, Grid, layOut, moved, reveal, roomFor, useViewport } from "../grid.js";
import { html, useLayoutEffect, useMemo, useState } from "../vendor/preact.js";
import { Legend } from "./legend.js";
import { arrange, ranking } from "./ordering.js";

const NARROWEST = 36;
const between = (low, value, high) => Math.max(low, Math.min(value, high));
const changeIn = (cell) => (isNumber(cell?.was) && isNumber(cell.value) ? cell.value - cell.was : null);

/** A report's axes. They are asked for again only when the cells say that a draft has changed them. */
export function useAxes(report) {
  const [shape, setShape] = useState(null);
  const { data, diagnostics } = useAnswer("axes", { report }, { again: shape });
  return { axes: data, diagnostics, noticeShape: (seen) => seen && seen !== data.shape && setShape(seen) };
}

function useArrangement(report, axes, overview) {
  const { rows: rowFilter, columns: columnFilter, sort, by, reversed, show } = address.value.query;
  const keyColumn = useAnswer("cells", by && { report, rows: axes.rows.labels, columns: [by] }, { wait: 1 });
  return useMemo(() => {
    const keep = (totals) => (label) => show !== "moved" || !edits.value.length || !totals || totals[label]?.[1] > 0;
    const inColumn = cellFinder(keyColumn);
    const rank = by ? (row) => inColumn(row, by)?.value : ranking(sort, overview?.rows);
    return [
      arrange(axes.rows, rowFilter, keep(overview?.rows), rank, reversed),
      arrange(axes.columns, columnFilter, keep(overview?.columns), ranking(sort, overview?.columns)),
    ];
  }, [axes, overview, keyColumn.data, rowFilter, columnFilter, sort, by, reversed, show]);
}

/** Columns share the width there is. Their labels turn on their side when they don't fit across. */
function measure(viewport, axes, rows, columns) {
  const headWidth = between(96, roomFor([...rows, axes.rows.name, axes.columns.name]) + 26, 320);
  const [label, room] = [roomFor(columns) + 18, Math.floor((viewport.width - headWidth - 12) / columns.length)];
  const least = axes.numeric ? NARROWEST : between(NARROWEST, roomFor(axes.categories.map(String)) - 6, 64);
  const width = between(axes.numeric || axes.categories.length ? least : 120, room, Math.max(label, 150));
  const upright = label <= width;
  const headHeight = upright ? 46 : between(46, label, 170);
  const rowHeight = between(22, Math.floor((viewport.height - headHeight - 8) / rows.length), 44);
  return { upright, rowCount: rows.length, rowHeight, widths: columns.map(() => width), headWidth, headHeight };
}

function rangeOf(numbers) {
  const mean = numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
  return numbers.length ? { low: Math.min(...numbers), high: Math.max(...numbers), mean } : { low: 0, high: 0 };
}

export function HeatMap({ report, axes, noticeShape, chosen, onChoose }) {
  const { query } = address.value;
  const viewport = useViewport();
  const overview = useAnswer("overview", { report }, { wait: 150 });
  const [rows, columns] = useArrangement(report, axes, overview.data);
  const sizes = useMemo(() => measure(viewport, axes, rows, columns), [viewport.width, viewport.height, rows, columns]);
  const layout = layOut(viewport, sizes);
  const onScreen = viewport.width > 0 && {
    report,
    rows: layout.rows.map((row) => rows[row]),
    columns: layout.columns.map((column) => columns[column]),
  };
  const cells = useAnswer("cells", onScreen);
  const marks = useAnswer("marks", !overview.pending || rows.length * columns.length > 10000 ? onScreen : null, { wait: 200 });
  const [cellOf, markOf] = [cellFinder(cells), cellFinder(marks)];
  useLayoutEffect(() => void noticeShape(cells.data?.shape), [cells.data]);

  const drafted = edits.value.length > 0;
  const asChange = drafted && axes.numeric && query.show === "change";
  const numberIn = (cell) => (asChange ? (changeIn(cell) ?? 0) : cell?.value);
  const seen = cells.data?.cells.flat() ?? [];
  const range = (asChange ? overview.data?.changes : overview.data)?.range ?? rangeOf(seen.map(numberIn).filter(isNumber));
  const scale = axes.numeric ? numberScale(range, asChange || undefined) : categoryScale(axes.categories);

  const place = { row: rows.indexOf(chosen?.row), column: columns.indexOf(chosen?.column) };
  const cursor = place.row >= 0 && place.column >= 0 ? place : null;
  const choose = (at) => at && onChoose({ row: rows[at.row], column: columns[at.column] });

  function cell(row, column) {
    const found = cellOf(rows[row], columns[column]);
    if (!found) return { class: "gap" };
    const change = changeIn(found);
    const classes = [
      "was" in found && `moved ${change > 0 ? "up" : change < 0 ? "down" : ""}`,
      markOf(rows[row], columns[column]) && "guess",
      found.error ? "failed" : found.value === null && "null",
    ];
    const text = asChange && change !== null ? signed(change) : asChange && !("was" in found) ? "" : brief(found.value ?? null);
    const was = "was" in found ? `, was ${spell(found.was, 6)}` : "";
    return {
      class: classes.filter(Boolean).join(" "),
      style: scale.style(numberIn(found)),
      title: `${rows[row]} → ${columns[column]}: ${found.error ?? spell(found.value, 6)}${was}`,
      children: found.error ? "!" : text,
    };
  }

  function columnHead(column) {
    const label = columns[column];
    const sorted = query.by === label ? (query.reversed ? "ascending" : "descending") : undefined;
    const next = { by: sorted === "ascending" ? null : label, reversed: sorted === "descending" ? 1 : null };
    return {
      "aria-sort": sorted,
      class: column === cursor?.column ? "lit" : "",
      children: html`<button type="button" tabindex="-1" title="Sort by ${label}" onClick=${() => amend(next)}>${words(label)}</button>`,
    };
  }

  function onKeyDown(event) {
    const to = moved(layout, cursor ?? { row: 0, column: 0 }, event);
    if (!to) return;
    event.preventDefault();
    choose(cursor ? to : { row: 0, column: 0 });
    reveal(layout, to);
  }

  if (!rows.length || !columns.length) {
    return html`<${Empty} title="Nothing to show">No case is left by the filters.<//>`;
  }
  const anyMoved = !asChange && seen.some((found) => found && "was" in found);
  return html`
    <${Diagnostics} list=${cells.diagnostics?.filter((each) => each.code !== "unreachable")} />
    <${Grid} name="heat" aria-label=${report} aria-busy=${cells.pending} layout=${layout} cursor=${cursor}
      class="grid heat ${axes.numeric ? "numbers" : ""} ${sizes.upright ? "upright" : ""} ${anyMoved ? "drafted" : ""}"
      corner=${html`${axes.columns.name && html`<span>${words(axes.columns.name)} →</span>`}
        ${axes.rows.name && html`<span>${words(axes.rows.name)} ↓</span>`}`}
      rowHead=${(row) => ({ title: rows[row], class: row === cursor?.row ? "lit" : "", children: words(rows[row]) })}
      columnHead=${columnHead} cell=${cell} onClick=${(event) => choose(cellAt(event))} onKeyDown=${onKeyDown} />
    <${Legend} scale=${scale} write=${asChange ? signed : brief} better=${axes.better}
      marked=${marks.data?.cells.some((row) => row.includes(true))} moved=${drafted ? overview.data?.moved : null} />`;
}
