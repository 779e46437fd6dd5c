// Joining two versions of a text, for "Keep both". A sentence or a line that they share stands once.

/** @param {string} text */
const sentences = (text) =>
  [...new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(text)].map(({ segment }) => segment);

/** @param {string} theirs @param {string} mine */
export function joined(theirs, mine) {
  const rest = sentences(theirs);
  const shared = new Set(rest.map((sentence) => sentence.trim()));
  /** @type {string[][]} */
  const [parts, onlyMine] = [[], []];
  for (const sentence of sentences(mine)) {
    const place = sentence.trim() ? rest.findIndex((other) => other.trim() === sentence.trim()) : -1;
    if (place >= 0) parts.push(...rest.splice(0, place), ...onlyMine.splice(0), ...rest.splice(0, 1));
    else if (sentence.trim() ? !shared.has(sentence.trim()) : onlyMine.length) onlyMine.push(sentence);
  }
  return [...parts, ...rest, ...onlyMine]
    .map((part) => (/[\s。！？]$/.test(part) ? part : `${part}\n`))
    .join("")
    .trimEnd();
}
