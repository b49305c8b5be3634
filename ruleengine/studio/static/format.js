// How values are written on the page.

export const isNumber = (value) => typeof value === "number";
const rounded = (number, digits) => (Number.isInteger(number) ? number : Number(number.toPrecision(digits)));

/** A value as a designer would write it, with numbers rounded for reading. */
export function spell(value, digits = 10) {
  if (isNumber(value)) return String(rounded(value, digits));
  if (Array.isArray(value)) return `[${value.map((item) => spell(item, digits)).join(", ")}]`;
  if (value === null || typeof value !== "object") return String(value);
  const entries = Object.entries(value).map(([key, item]) => `${key}: ${spell(item, digits)}`);
  return `{${entries.join(", ")}}`;
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** A value in about five characters, for a cell or an axis. */
export function brief(value) {
  if (!isNumber(value)) return value === null ? "–" : spell(value, 3);
  const size = Math.abs(value);
  if (size >= 1e15 || (size < 0.001 && size > 0)) return value.toExponential(0);
  if (size >= 10000) return compact.format(value);
  return String(Number(value.toFixed(size >= 100 ? 0 : size >= 10 ? 1 : size >= 0.01 ? 2 : 3)));
}

export const signed = (number, write = brief) => (number > 0 ? "+" : "") + write(number);

/** 0% and 100% only when that is certain. */
export function percent(chance) {
  if (chance >= 0.99995 && chance < 1) return ">99.99%";
  return `${chance < 0.0001 ? rounded(chance * 100, 2) : Number((chance * 100).toFixed(2))}%`;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const words = (name) => name.replaceAll("_", " ");
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
