// Which code a cell's result rests on, as far as the names in it tell.

// A line at the margin with its decorators, and all that is indented below it.
const STATEMENT =
  /^(?:@.*\n)*.+(?:\n(?![A-Za-z_@]).*|\n(?:else|elif|except|finally)\b.*)*/gm;
const DEFINITION =
  /^(?:(?:def|class) +(\w+)|(?:from +\S+ +)?import +(.+)|(?=\w[^=\n]*=)([\w, ]+))/gm;
const NAME = /[A-Za-z_]\w*/g;
const known = new Map();

/** Fingerprint a cell, with each statement that defines a name which it uses, and so on. */
export function relevantCode(texts, key) {
  const all = Object.values(texts).flatMap((text) => statementsOf(text ?? ""));
  const found = new Set(statementsOf(texts[key] ?? ""));
  for (const { used } of found) {
    for (const other of all) {
      if (other.defined.some((name) => used.has(name))) found.add(other);
    }
  }
  const others = all.filter((each) => found.has(each)).map((each) => each.text);
  return fingerprint(JSON.stringify([texts[key], others]));
}

/** The 32-bit FNV-1a hash of a text. */
export function fingerprint(text) {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index += 1) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return hash;
}

function statementsOf(cell) {
  if (!known.has(cell)) {
    if (known.size > 1000) known.clear();
    known.set(cell, (cell.match(STATEMENT) ?? []).map(statement));
  }
  return known.get(cell);
}

function statement(text) {
  const heads = [...text.matchAll(DEFINITION)].map((found) => found.slice(1).join(" "));
  const defined = (heads.join(" ").match(NAME) ?? []).filter((name) => name !== "as");
  return { text: text.trimEnd(), defined, used: new Set(text.match(NAME)) };
}
