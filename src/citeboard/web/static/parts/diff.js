import { h } from "./dom.js";

const MOST_PAIRS = 1_000_000;

/** Two wordings, with the words that only the first has as deletions and those that only the second has as insertions. */
export function contrast(before, after) {
  const [old, now] = [before, after].map((text) => text.match(/[\p{L}\p{N}]+(?:[.,]\p{N}+)*\s*|[^]\s*/gu) ?? []);
  if (old.length * now.length > MOST_PAIRS) return [before, after];
  const [a, b] = [old, now].map((tokens) => tokens.map((token) => token.trim()));
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const [keptOld, keptNow] = [new Set(), new Set()];
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) keptOld.add(i++), keptNow.add(j++);
    else if (common[i + 1][j] >= common[i][j + 1]) i++;
    else j++;
  }
  return [marked(old, keptOld, "del"), marked(now, keptNow, "ins")];
}

function marked(tokens, kept, tag) {
  const runs = [];
  tokens.forEach((token, index) => {
    if (runs.at(-1)?.isKept !== kept.has(index)) runs.push({ isKept: kept.has(index), text: "" });
    runs.at(-1).text += token;
  });
  return runs.map(({ isKept, text }) => (isKept ? text : [h(tag, text.trimEnd()), text.slice(text.trimEnd().length)]));
}
