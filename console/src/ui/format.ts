import { parseJson, stringifyJson } from '@toolyard/sdk';
import { capitalize } from './wording';

/** `STATE_ENTERED` as "State entered". */
export function sentence(constant: string): string {
  return capitalize(constant.toLowerCase().replaceAll('_', ' ').replace('http', 'HTTP'));
}

export const count = (amount: number, noun: string): string =>
  `${amount.toLocaleString()} ${noun}${amount === 1 ? '' : 's'}`;

export function duration(ms: number | null): string {
  if (ms === null) return '–';
  if (ms < 1) return '<1 ms';
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** Text as it is, and anything else as JSON with its digits exact. */
export const toText = (value: unknown, indent = 2): string =>
  typeof value === 'string' ? value : stringifyJson(value, indent);

/** Undefined where the text is not JSON. */
export function tryJson(text: string): unknown {
  try {
    return parseJson(text, { exactDecimals: true });
  } catch {
    return undefined;
  }
}
