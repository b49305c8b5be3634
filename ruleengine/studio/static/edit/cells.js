// A sheet's cells as places in the ruleset, and what typing into one means for the draft.
import { change, edits } from "../draft.js";
import { ask } from "../server.js";

const BETWEEN_KEYS = ", ";

export const placeOf = (sheet, row, column) => [sheet.name, ...row.split(BETWEEN_KEYS), ...(sheet.single ? [] : [column])];

/** The saved sheet, with the rows and columns that only the draft has. */
export function withDrafted(sheet, drafted) {
  const [rows, columns] = [new Set(sheet.rows), new Set(sheet.columns)];
  for (const { place } of drafted.filter(({ place }) => place[0] === sheet.name)) {
    rows.add(place.slice(1, 1 + sheet.headings.length).join(BETWEEN_KEYS));
    if (sheet.across) columns.add(place.at(-1));
  }
  return { ...sheet, rows: [...rows], columns: [...columns] };
}

const isDecimal = (text) => /^\s*-?\d+(\.\d+)?\s*$/.test(text);

/** Typing what the cell shows when saved is no edit, and neither is clearing one in which nothing is written. */
export function editOf(place, text, { saved, own }) {
  const same = text.trim() === saved || (isDecimal(text) && isDecimal(saved) && Number(text) === Number(saved));
  return { place, text: same || (!text.trim() && !own) ? null : text, was: own };
}

/** Gives a function that finds any cell in some rows and columns, on screen or not. */
export async function fetchCells(sheet, rows, columns) {
  const { cells } = await ask("block", { name: sheet.name, single: sheet.single, rows, columns, edits: edits.value });
  const byRow = new Map(rows.map((row, at) => [row, cells[at]]));
  return (row, column) => byRow.get(row)[columns.indexOf(column)];
}

/** Puts each {row, column, text} in the draft, as one step to undo. */
export async function fill(sheet, cells) {
  const distinct = (key) => [...new Set(cells.map((cell) => cell[key]))];
  const cellOf = await fetchCells(sheet, distinct("row"), distinct("column"));
  change(cells.map(({ row, column, text }) => editOf(placeOf(sheet, row, column), text, cellOf(row, column))));
}
