// A scrolling grid with fixed headings, which draws only the cells on screen. Heat maps and sheets are both made of it.
import { html, useLayoutEffect, useState } from "./vendor/preact.js";

const CHUNK = 4; // The window moves this many cells at a time, so that scrolling asks for less.

export const range = (start, end) => Array.from({ length: Math.max(0, end - start) }, (_, at) => start + at);
const clamp = (value, most) => Math.min(Math.max(value, 0), most);

/** The size and scroll position of the element in `box`, and `attach`, which is its ref. */
export function useViewport() {
  const [element, attach] = useState(null);
  const [box, setBox] = useState({ width: 0, height: 0, x: 0, y: 0 });
  useLayoutEffect(() => {
    if (!element) return;
    const measure = () =>
      setBox({ width: element.clientWidth, height: element.clientHeight, x: element.scrollLeft, y: element.scrollTop });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure, { passive: true });
    measure();
    return () => observer.disconnect();
  }, [element]);
  return { ...box, element, attach };
}

/** Where everything goes. `rows` and `columns` list the places on screen. */
export function layOut(viewport, { rowCount, rowHeight, widths, headWidth, headHeight }) {
  const lefts = [headWidth];
  for (const width of widths) lefts.push(lefts.at(-1) + width);
  const columnAt = (x) => lefts.findLastIndex((left) => left <= x);
  const between = (first, last, count) =>
    range(clamp(first - (first % CHUNK), count), clamp(last - (last % CHUNK) + CHUNK, count));
  const rowAt = (y) => Math.max(0, Math.floor((y - headHeight) / rowHeight));
  return {
    viewport, rowCount, rowHeight, widths, lefts, headWidth, headHeight,
    rows: between(rowAt(viewport.y + headHeight), rowAt(viewport.y + viewport.height), rowCount),
    columns: between(columnAt(viewport.x + headWidth), columnAt(viewport.x + viewport.width), widths.length),
  };
}

/** Where a key takes the cursor, or nothing if it is not a key that moves. */
export function moved(layout, { row, column }, event) {
  const far = event.ctrlKey || event.metaKey ? Infinity : 1;
  const page = Math.max(1, Math.floor((layout.viewport.height - layout.headHeight) / layout.rowHeight) - 1);
  const step = {
    ArrowUp: [-far, 0], ArrowDown: [far, 0], ArrowLeft: [0, -far], ArrowRight: [0, far],
    PageUp: [-page, 0], PageDown: [page, 0], Home: [0, -Infinity], End: [0, Infinity],
  }[event.key];
  return step && within(layout, row + step[0], column + step[1]);
}

export const within = (layout, row, column) => ({
  row: clamp(row, layout.rowCount - 1),
  column: clamp(column, layout.widths.length - 1),
});

/** Scrolls no more than it takes to show a cell. */
export function reveal({ viewport: { element }, rowHeight, lefts, headWidth, headHeight }, { row, column }) {
  const nearest = (now, start, end) => Math.min(start, Math.max(now, end));
  const bottom = headHeight + (row + 1) * rowHeight - element.clientHeight;
  element.scrollTop = nearest(element.scrollTop, row * rowHeight, bottom);
  element.scrollLeft = nearest(element.scrollLeft, lefts[column] - headWidth, lefts[column + 1] - element.clientWidth);
}

/** The cell under a pointer event. */
export function cellAt(event) {
  const cell = event.target.closest("[role=gridcell]");
  return cell && { row: cell.parentNode.ariaRowIndex - 2, column: cell.ariaColIndex - 2 };
}

/** `cell(row, column)` gives a cell's attributes, with its `children`; `rowHead` and `columnHead` do so for headings. */
export function Grid({ layout, corner, rowHead, columnHead, cell, cursor, name, children, ...rest }) {
  const { viewport, rows, columns, rowCount, rowHeight, widths, lefts, headWidth, headHeight } = layout;
  const head = `width:${headWidth}px`;
  const placed = (role, column, { style = "", ...attributes }) =>
    html`<div key=${column} role=${role} aria-colindex=${column + 2} ...${attributes}
      style="left:${lefts[column]}px;width:${widths[column]}px;${style}" />`;
  const id = (row, column) => (row === cursor?.row && column === cursor.column ? `${name}-cursor` : undefined);
  return html`<div role="grid" tabindex="0" ref=${viewport.attach} aria-rowcount=${rowCount + 1}
    aria-colcount=${widths.length + 1} aria-activedescendant=${cursor && `${name}-cursor`} ...${rest}>
    <div class="cells" style="width:${lefts.at(-1)}px;height:${headHeight + rowCount * rowHeight}px;--row:${rowHeight}px">
      <div role="row" class="headings" aria-rowindex="1" style="height:${headHeight}px">
        <div role="columnheader" class="corner" style=${head}>${corner}</div>
        ${columns.map((column) => placed("columnheader", column, columnHead(column)))}
      </div>
      ${rows.map(
        (row) => html`<div key=${row} role="row" aria-rowindex=${row + 2} style="top:${headHeight + row * rowHeight}px">
          <div role="rowheader" style=${head} ...${rowHead(row)} />
          ${columns.map((column) => placed("gridcell", column, { id: id(row, column), ...cell(row, column) }))}
        </div>`,
      )}
      ${children}
    </div>
  </div>`;
}

/** Looks cells up by their labels in the answer to a question that listed `rows` and `columns`. */
export function cellFinder({ data, asked }) {
  const places = (labels = []) => new Map(labels.map((label, place) => [label, place]));
  const [rows, columns] = [places(asked?.rows), places(asked?.columns)];
  return (row, column) => data?.cells[rows.get(row)]?.[columns.get(column)];
}

/** The width in pixels that the longest of some labels needs, roughly. */
export const roomFor = (labels) => 7 * labels.reduce((most, label) => Math.max(most, label.length), 0);
