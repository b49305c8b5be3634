// A kind, a table or the constants as a grid that works as a spreadsheet does.
import { useAnswer } from "../answers.js";
import { cellKey, change, editsByCell, typing } from "../draft.js";
import { counted } from "../format.js";
import { cellAt, cellFinder, Grid, layOut, moved, reveal, roomFor, useViewport, within } from "../grid.js";
import { diagnosticsOf } from "../server.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../vendor/preact.js";
import { editOf, fetchCells, fill, placeOf } from "./cells.js";
import { fromClipboard, placed, toClipboard } from "./clipboard.js";
import { CellStatus } from "./status.js";

const ROW_HEIGHT = 28;
const HEAD_HEIGHT = 32;
const START = { row: 0, column: 0 };
const isNumeric = (text) => /^[-+]?[\d.,]+(e[-+]?\d+)?%?$/.test(text);

function measure({ rows, columns, lengths, headings, across }, width) {
  const headWidth = Math.min(Math.max(1.1 * roomFor([...rows, headings.join(", ") + across + "   "]) + 30, 96), 300);
  const needs = columns.map((name, at) => Math.min(Math.max(roomFor([name]) + 4, 7.6 * (lengths[at] ?? 0), 40) + 26, columns.length > 1 ? 280 : 900));
  const spare = Math.max(0, width - headWidth - needs.reduce((sum, need) => sum + need, 0)) / columns.length;
  const widths = needs.map((need) => Math.floor(need + Math.min(spare, columns.length > 1 ? 60 : 240)));
  return { rowCount: rows.length, rowHeight: ROW_HEIGHT, widths, headWidth, headHeight: HEAD_HEIGHT };
}

/** `refusals` has, by cell, why an edit is left out. `focus` is a row to go to. */
export function Sheet({ sheet, refusals, focus }) {
  const { rows, columns } = sheet;
  const viewport = useViewport();
  const layout = layOut(viewport, useMemo(() => measure(sheet, viewport.width), [sheet, viewport.width]));
  const onScreen = { rows: layout.rows.map((row) => rows[row]), columns: layout.columns.map((column) => columns[column]) };
  const block = useAnswer("block", viewport.width > 0 && { name: sheet.name, single: sheet.single, ...onScreen }, { wait: 15 });
  const cellOf = cellFinder(block);

  const [ends, setEnds] = useState([START, START]);
  const [cursor, anchor] = ends.map(({ row, column }) => within(layout, row, column));
  const [entry, setEntry] = useState(null); // {text, deep}: a deep one keeps the left and right arrows for itself.
  const [notice, setNotice] = useState(null);
  const input = useRef();
  const span = (key) => [Math.min(cursor[key], anchor[key]), Math.max(cursor[key], anchor[key]) + 1];
  const selection = { rows: rows.slice(...span("row")), columns: columns.slice(...span("column")) };
  const hasCells = rows.length > 0 && columns.length > 0;
  const place = hasCells ? placeOf(sheet, rows[cursor.row], columns[cursor.column]) : null;
  const here = cellOf(rows[cursor.row], columns[cursor.column]);
  const field = useAnswer("field", place && { place }, { wait: 15, again: 0 });
  const textIn = (row, column, cell) => editsByCell.value.get(cellKey({ place: placeOf(sheet, row, column) }))?.text || cell.shown;
  const orSay = (work) => work.catch((error) => setNotice(diagnosticsOf(error)[0].message));

  function go(to, extend) {
    setEnds([to, extend ? anchor : to]);
    setNotice(null);
    reveal(layout, to);
  }
  useLayoutEffect(() => {
    if (rows.includes(focus?.row) && viewport.element) go({ row: rows.indexOf(focus.row), column: 0 });
  }, [focus]);

  // A cell that has only just come on screen is not known yet, so what is typed there counts once it is.
  const typed = entry?.changed && here ? editOf(place, entry.text, here) : null;
  useLayoutEffect(() => void (typing.value = typed), [JSON.stringify(typed)]);
  useLayoutEffect(() => void (entry && input.current.focus({ preventScroll: true })), [entry !== null]);
  useLayoutEffect(() => () => typing.peek() && change([typing.peek()]), []);

  function finish(keep) {
    if (!input.current || input.current.finished) return;
    input.current.finished = true;
    if (keep && typed) change([typed]);
    else if (keep && entry.changed) orSay(fill(sheet, [{ row: rows[cursor.row], column: columns[cursor.column], text: entry.text }]));
    setEntry(null);
  }

  function paste(block) {
    const { cells, outside } = placed(block, sheet, selection);
    setNotice(outside ? `${counted(outside, "pasted cell")} had no place in this sheet.` : null);
    orSay(fill(sheet, cells));
  }

  async function copy() {
    const found = await fetchCells(sheet, selection.rows, selection.columns);
    const texts = selection.rows.map((row) => selection.columns.map((column) => textIn(row, column, found(row, column))));
    await navigator.clipboard.writeText(toClipboard(texts));
  }

  useLayoutEffect(() => {
    const onPaste = (event) => {
      if (document.activeElement === viewport.element) paste(fromClipboard(event.clipboardData.getData("text/plain")));
    };
    document.addEventListener("paste", onPaste);
    return () => document.removeEventListener("paste", onPaste);
  });

  const open = () => here && setEntry({ text: textIn(rows[cursor.row], columns[cursor.column], here), deep: true });

  function onKeyDown(event) {
    const { key, shiftKey } = event;
    const command = (event.ctrlKey || event.metaKey) && !event.altKey;
    const step = { Enter: entry && [1, 0], Tab: [0, 1] }[key]?.map((by) => (shiftKey ? -by : by));
    const to = step ? within(layout, cursor.row + step[0], cursor.column + step[1]) : moved(layout, cursor, event);
    if (!hasCells || event.isComposing || (key === "Tab" && !entry && to.column === cursor.column)) return;
    if (entry) {
      const staysInText = entry.deep && !step && !["ArrowUp", "ArrowDown"].includes(key);
      if (key !== "Escape" && (!to || staysInText)) return;
      finish(key !== "Escape");
      viewport.element.focus();
      if (to) go(to);
    } else if (to) go(to, shiftKey && !step);
    else if (key === "Enter" || key === "F2") open();
    else if (key === "Delete" || key === "Backspace") paste([[""]]);
    else if (command && key === "c") orSay(copy());
    else if (command && key === "a") setEnds([START, within(layout, Infinity, Infinity)]);
    else if (key.length === 1 && !command) (reveal(layout, cursor), setEntry({ text: key, changed: true }));
    else return;
    event.preventDefault();
  }

  function onPointer(event) {
    const to = event.buttons === 1 && cellAt(event);
    if (!to || (entry && event.type !== "mousedown")) return;
    finish(true);
    go(to, event.shiftKey || event.type !== "mousedown");
  }

  function cell(row, column) {
    const found = cellOf(rows[row], columns[column]);
    if (!found) return {};
    const key = cellKey({ place: placeOf(sheet, rows[row], columns[column]) });
    const text = textIn(rows[row], columns[column], found);
    const edited = editsByCell.value.has(key);
    const selected = [["row", row], ["column", column]].every(([axis, at]) => at >= span(axis)[0] && at < span(axis)[1]);
    const classes = [
      edited ? "edited" : found.state,
      refusals.has(key) && "refused",
      found.placeholder && "guess",
      found.formula && "formula",
      (isNumeric(text) || sheet.sort === "table") && !sheet.single && "number",
    ];
    return { class: classes.filter(Boolean).join(" "), "aria-selected": selected, children: text };
  }

  const box = `left:${layout.lefts[cursor.column]}px;top:${HEAD_HEIGHT + cursor.row * ROW_HEIGHT}px;min-width:${layout.widths[cursor.column]}px`;
  const isNew = (row) => !sheet.saved.has(row);
  return html`
    <${Grid} name="sheet" class="grid sheet" aria-label=${sheet.name} layout=${layout} cursor=${hasCells ? cursor : null} cell=${cell}
      corner=${`${sheet.headings.join(", ")}${sheet.across && ` \\ ${sheet.across}`}`}
      columnHead=${(column) => ({ class: column === cursor.column ? "lit" : "", title: columns[column], children: columns[column] })}
      rowHead=${(row) => ({
        class: [row === cursor.row && "lit", sheet.templates.includes(rows[row]) && "template", isNew(rows[row]) && "new"].filter(Boolean).join(" "),
        title: rows[row],
        children: rows[row],
      })}
      onKeyDown=${onKeyDown} onMouseDown=${onPointer} onMouseOver=${onPointer} onDblClick=${(event) => cellAt(event) && open()}>
      ${entry &&
      html`<input class="entry" ref=${input} style="${box};width:${entry.text.length + 5}ch" value=${entry.text} list="choices" aria-label=${place.join(".")}
        autocomplete="off" spellcheck=${false} onBlur=${() => finish(true)}
        onInput=${(event) => setEntry({ ...entry, text: event.target.value, changed: true })} />`}
    <//>
    <datalist id="choices">${!field.pending && field.data?.choices.map((choice) => html`<option value=${choice} />`)}</datalist>
    <${CellStatus} place=${place} cell=${here} field=${field.data} notice=${notice} refusal=${place && refusals.get(cellKey({ place }))} />`;
}
