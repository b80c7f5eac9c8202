// Exact numbers cross the native parser and printer as strings behind a mark that nobody can guess.
const MARK = Array.from({ length: 3 }, () => Math.random().toString(36).slice(2)).join('') + ':';
const MARKED = new RegExp(`"${MARK}(-?\\d[\\d.eE+-]*)"`, 'g');
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const INTEGER = /^-?\d+$/;

/** A decimal whose digits a `number` would change, such as `0.12345678901234567890` or `1.10`. */
export class ExactDecimal {
  constructor(readonly digits: string) {
    if (!/^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i.test(digits))
      throw new TypeError(`${digits} is not a JSON number`);
  }

  toString(): string {
    return this.digits;
  }
}

export interface JsonOptions {
  /** Gives an `ExactDecimal` for each decimal whose digits a `number` would change. By default it is rounded. */
  exactDecimals?: boolean;
}

/** `JSON.parse`, with a `bigint` for each integer past 2^53. */
export function parseJson(text: string, { exactDecimals = false }: JsonOptions = {}): unknown {
  const plain: unknown = JSON.parse(text);
  if (!exactDecimals && !/\d{16}/.test(text)) return plain;
  const isInexact = (token: string): boolean =>
    INTEGER.test(token)
      ? !Number.isSafeInteger(Number(token))
      : exactDecimals && String(Number(token)) !== token;
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    !token.startsWith('"') && isInexact(token) ? `"${MARK}${token}"` : token,
  );
  if (marked.length === text.length) return plain;
  return JSON.parse(marked, (_, value: unknown) => {
    if (typeof value !== 'string' || !value.startsWith(MARK)) return value;
    const digits = value.slice(MARK.length);
    return INTEGER.test(digits) ? BigInt(digits) : new ExactDecimal(digits);
  });
}

/** `JSON.stringify` that writes a `bigint` and an `ExactDecimal` as a number. */
export function stringifyJson(value: unknown, indent?: number): string {
  const mark = (_: string, item: unknown): unknown =>
    typeof item === 'bigint' || item instanceof ExactDecimal ? MARK + item.toString() : item;
  return JSON.stringify(value ?? null, mark, indent).replace(MARKED, '$1');
}
