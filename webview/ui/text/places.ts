/** A place in a file, as agents write it: `src/app.ts`, `src/app.ts:12`, `src/app.ts:12:5` or `src/app.ts#L12`. */
export interface FilePlace {
  path: string;
  line?: number;
}

const POSITION = /(?::(\d+)(?:[:-]\d+)?|#L(\d+)(?:-L?\d+)?)$/;
const PATH = /^(?:[A-Za-z]:)?[\p{L}\p{M}\p{N}_@~./\\()[\]+-]+\.[A-Za-z]\w{0,9}$/u;
/** Without a folder or a line, `console.log` and `cart.total` look like file names too. */
const COMMON_ENDING = /\.([cm]?[jt]sx?|py|rs|go|java|kt|rb|php|c|h|cpp|cs|swift|md|json|ya?ml|toml|css|html|sh|txt)$/;

/** Splits prose so that every second part may be a `path:line`. */
export const PLACE_IN_PROSE = /(?<![^\s("'])([^\s("':]{1,300}\.[A-Za-z]\w{0,9}:\d+(?::\d+)?)/;

export function placeOf(target: string): FilePlace {
  const position = POSITION.exec(target);
  if (!position) return { path: target };
  return { path: target.slice(0, position.index), line: Number(position[1] ?? position[2]) };
}

/** The place that a word names, if it looks like one. */
export function guessPlace(word: string): FilePlace | undefined {
  if (word.length > 400) return undefined;
  const place = placeOf(word);
  const likely = place.line !== undefined || /[/\\]/.test(place.path) || COMMON_ENDING.test(place.path);
  return likely && PATH.test(place.path) ? place : undefined;
}
