// Inputs as the address and the command line write them: text by dotted path, as in attacker.attack=20.
import { outline } from "../ruleset.js";

const isWithin = (path, outer) => path === outer || path.startsWith(`${outer}.`);
export const isGiven = (inputs, outer) => Object.keys(inputs).some((path) => isWithin(path, outer));
export const without = (inputs, outer) => Object.fromEntries(Object.entries(inputs).filter(([path]) => !isWithin(path, outer)));

/**
 * Spells out the defaults that hold `path`, so that changing one part of them keeps the rest.
 * `values` has, for each path in use, the inputs that would spell it.
 */
export function pinned(inputs, values, path) {
  const names = path.split(".");
  for (let depth = 1; depth < names.length; depth++) {
    const outer = names.slice(0, depth).join(".");
    if (!isGiven(inputs, outer)) inputs = { ...inputs, ...values[outer] };
    if (inputs[outer] === "{}") inputs = without(inputs, outer);
  }
  return inputs;
}

/** Sets `path` afresh, or with null goes back to what it would be. A record or map that is left bare stays. */
export function withInput(inputs, values, path, text) {
  const next = without(pinned(inputs, values, path), path);
  const outer = path.split(".").slice(0, -1).join(".");
  if (text !== null) return { ...next, [path]: text };
  return outer && !isGiven(next, outer) ? { ...next, [outer]: "{}" } : next;
}

/** The declaration of an input, or of a field or entry inside one. */
export function declarationAt(pipeline, path) {
  const [name, ...inner] = path.split(".");
  const part = (declared, name) =>
    declared?.type.name === "map"
      ? { ...declared, type: declared.type.item }
      : outline.value.kinds[declared?.type.of]?.fields.find((field) => field.name === name);
  return inner.reduce(part, pipeline.inputs.find((input) => input.name === name));
}

export const isNumeric = (type) => type?.name === "number" || type?.name === "integer";
