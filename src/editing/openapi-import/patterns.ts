import { RE2JS } from 're2js';
import type { Effort } from './effort.js';

const MAX_PATTERN_CHARS = 500;

/** Tells which patterns both argument checks (RE2) and clients (ECMAScript) can run, trying each once. */
export function patternChecker(effort: Effort): (pattern: string) => boolean {
  const known = new Map<string, boolean>();
  const compiles = (pattern: string): boolean => {
    let size = 0;
    try {
      new RegExp(pattern);
      size = RE2JS.compile(RE2JS.translateRegExp(pattern)).programSize();
    } catch {
      return false;
    } finally {
      effort.spend(100 + size);
    }
    return true;
  };
  return (pattern) => {
    if (pattern.length > MAX_PATTERN_CHARS) return false;
    const usable = known.get(pattern) ?? compiles(pattern);
    known.set(pattern, usable);
    return usable;
  };
}
