// Filters and sorts one axis of a heat map.

const plain = (text) => text.toLowerCase().replaceAll("_", " ");

/** Commas part alternatives. Each matches part of a label, or the start of a tag such as a unit's role. */
function matcher(filter) {
  const wanted = plain(filter ?? "").split(",").map((part) => part.trim()).filter(Boolean);
  return (label, tags) =>
    !wanted.length || wanted.some((part) => plain(label).includes(part) || plain(` ${tags}`).includes(` ${part}`));
}

const collator = new Intl.Collator("en", { numeric: true });

/** Highest first, with what has no value last. */
function descending(a, b) {
  if (a == null || b == null) return (a == null) - (b == null);
  return typeof a === "string" ? collator.compare(a, b) : b - a;
}

/** `rank(label)` gives what to sort by, and `keep(label)` is a further filter. */
export function arrange({ labels, tags }, filter, keep, rank, reversed) {
  const matches = matcher(filter);
  const kept = labels.filter((label, place) => matches(label, tags[place]) && keep(label));
  if (!rank) return kept;
  const order = (a, b) => (reversed && a != null && b != null ? descending(b, a) : descending(a, b));
  return kept.sort((a, b) => order(rank(a), rank(b)));
}

export const SORTS = [
  ["", "As written"],
  ["name", "By name"],
  ["mean", "By mean"],
  ["moved", "By cells moved"],
];

/** What one of SORTS ranks labels by. `totals` has each label's mean and count of moved cells. */
export function ranking(sort, totals) {
  if (sort === "name") return (label) => label;
  const place = ["mean", "moved"].indexOf(sort);
  return totals && place >= 0 ? (label) => totals[label]?.[place] : null;
}
