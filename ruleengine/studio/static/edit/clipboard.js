// Blocks of cells as spreadsheets put them on the clipboard: tabs between cells, and quotes round awkward ones.

const CELL = /("(?:[^"]|"")*"(?=[\t\n]|$)|[^\t\n]*)(\t|\n|$)/g;

export function fromClipboard(text) {
  const rows = [[]];
  for (const [, cell, after] of text.replace(/\r\n?/g, "\n").replace(/\n$/, "").matchAll(CELL)) {
    rows.at(-1).push(/^"[^]*"$/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell);
    if (after === "\n") rows.push([]);
    if (after === "") break;
  }
  return rows;
}

const quoted = (cell) => (/[\t\n"]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
export const toClipboard = (rows) => rows.map((row) => row.map(quoted).join("\t")).join("\n");

/** `Battering Ram` is battering_ram. */
export const asId = (text) => text.trim().toLowerCase().replace(/(?<=\S)[\s-]+/g, "_");

/**
 * Where a pasted block goes, as {row, column, text} by label, and how many of its cells fall `outside` the sheet.
 * A block that brings its headings goes by them. Any other starts at the selection, which a single cell fills.
 */
export function placed(block, { rows, columns, grows }, selection) {
  const [top, ...body] = block;
  const across = top.slice(1).map(asId);
  const named = body.length > 0 && across.length > 0 && across.every((name) => columns.includes(name));
  const known = new Set(rows);
  let cells;
  if (named && (grows || body.some(([row]) => known.has(asId(row)))) && !body.every((line) => line.slice(1).every((text) => columns.includes(asId(text))))) {
    const rowOf = (text) => (known.has(asId(text)) || grows ? asId(text) || undefined : undefined);
    cells = body.flatMap(([row, ...texts]) => texts.map((text, at) => ({ row: rowOf(row), column: across[at], text })));
  } else if (block.length === 1 && top.length === 1) {
    cells = selection.rows.flatMap((row) => selection.columns.map((column) => ({ row, column, text: top[0] })));
  } else {
    const [down, right] = [rows.indexOf(selection.rows[0]), columns.indexOf(selection.columns[0])];
    cells = block.flatMap((line, y) => line.map((text, x) => ({ row: rows[down + y], column: columns[right + x], text })));
  }
  const inside = cells.filter(({ row, column }) => row !== undefined && column !== undefined);
  return { cells: inside, outside: cells.length - inside.length };
}
