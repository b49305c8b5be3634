// The part of the address after `#`, as in #/explain/hit?attacker=knight. It holds all that a view needs.
import { signal } from "./vendor/preact.js";

function read() {
  const url = new URL(location.hash.slice(1) || "/", location.origin);
  const [view, subject] = url.pathname.slice(1).split("/");
  return { view, subject, query: Object.fromEntries(url.searchParams) };
}

export const address = signal(read());
const visited = {};

addEventListener("hashchange", () => (address.value = read()));
address.subscribe((now) => (visited[now.view] = now));

export function link(view, subject, query = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null)).toString();
  return `#/${view}${subject ? `/${subject}` : ""}${search && `?${search}`}`;
}

/** A link to a view as it was last seen. */
export const linkBack = (view, changes) => link(view, visited[view]?.subject, { ...visited[view]?.query, ...changes });

/** Changes the address without adding to the browser's history. */
export function replaceAddress(href) {
  history.replaceState(null, "", href);
  address.value = read();
}

/** Changes some of the query. Null removes a name. */
export function amend(changes) {
  const { view, subject, query } = address.peek();
  replaceAddress(link(view, subject, { ...query, ...changes }));
}
