// Which code a cell's result rests on, as far as the names in it tell.

const DEFINITION = /^(?:def +(\w+)|class +(\w+)|(?:from +\S+ +)?import +(.+)|([\w, ]+)(?::.*)?=)/gm;
const NAME = /[A-Za-z_]\w*/g;
const known = new Map();

/** Join the text of a cell and of every cell that defines a name which it uses, and so on. */
export function relevantCode(texts, key) {
  const found = new Set([key]);
  for (const user of found) {
    const { used } = namesIn(texts[user] ?? "");
    for (const [other, text] of Object.entries(texts)) {
      if (namesIn(text ?? "").defined.some((name) => used.has(name))) found.add(other);
    }
  }
  return JSON.stringify([...found].sort().map((each) => texts[each]));
}

function namesIn(text) {
  if (!known.has(text)) {
    if (known.size > 500) known.clear();
    const heads = [...text.matchAll(DEFINITION)].map((found) => found.slice(1).join(" "));
    const defined = (heads.join(" ").match(NAME) ?? []).filter((name) => name !== "as");
    known.set(text, { defined, used: new Set(text.match(NAME)) });
  }
  return known.get(text);
}
