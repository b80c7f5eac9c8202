// Long integers cross the native parser and printer as strings behind a mark that nobody can guess.
const MARK = Array.from({ length: 3 }, () => Math.random().toString(36).slice(2)).join('');
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, 'g');
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** `JSON.parse`, with a `bigint` for each integer past 2^53. */
export function parseJson(text: string): unknown {
  const plain: unknown = JSON.parse(text);
  if (!/\d{16}/.test(text)) return plain;
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${MARK}${token}"` : token,
  );
  return JSON.parse(marked, (_, value: unknown) =>
    typeof value === 'string' && value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value,
  );
}

/** `JSON.stringify` that writes a `bigint` as a number. */
export function stringifyJson(value: unknown, indent?: number): string {
  const mark = (_: string, item: unknown): unknown => (typeof item === 'bigint' ? `${MARK}${item}` : item);
  return JSON.stringify(value ?? null, mark, indent).replace(MARKED, '$1');
}
