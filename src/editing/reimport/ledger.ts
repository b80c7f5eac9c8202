import { isSameJson, stringifyJson } from '../../common/json.js';
import { Base } from './base.js';
import type { Part } from './parts.js';

export const SIDES = ['TOOL', 'DOCUMENT'] as const;
export type Side = (typeof SIDES)[number];

/** A part that both a person and the document changed. Each side is masked text, or null where it lacks the part. */
export interface Conflict {
  part: string;
  tool: string | null;
  document: string | null;
  kept: Side;
}

export interface Verdict {
  side: Side;
  isConflict: boolean;
}

/** Decides the parts of one tool, and notes the conflicts and the base for the next import. */
export class Ledger {
  readonly conflicts: Conflict[] = [];
  readonly next = new Base();

  constructor(
    readonly base: Base,
    readonly overwrite: boolean,
  ) {}

  /** The verdict where both sides changed a part. */
  get conflict(): Verdict {
    return { side: this.overwrite ? 'DOCUMENT' : 'TOOL', isConflict: true };
  }

  /** A part is `tied` where it only works together with others, so that all must come from the same side. */
  judge(name: string, tool: Part | undefined, document: Part | undefined, isTied = false): Verdict {
    const stays: Verdict = { side: 'TOOL', isConflict: false };
    if (isSameJson(tool?.value, document?.value) || isSameJson(tool?.shown, document?.shown)) return stays;
    if (this.base.equals(name, document?.shown)) return isTied && this.overwrite ? this.conflict : stays;
    if (!this.base.equals(name, tool?.shown)) return this.conflict;
    return isTied && !this.overwrite ? this.conflict : { side: 'DOCUMENT', isConflict: false };
  }

  /** Notes the verdict, and returns the value that it chose. */
  settle<Value>(
    name: string,
    { side, isConflict }: Verdict,
    tool: Part<Value> | undefined,
    document: Part<Value> | undefined,
  ): Value | undefined {
    if (isConflict) this.report(name, side, tool?.shown, document?.shown);
    if (isConflict && side === 'TOOL') this.next.carry(name, this.base);
    else this.next.set(name, document?.shown);
    return (side === 'TOOL' ? tool : document)?.value;
  }

  report(part: string, kept: Side, inTool: unknown, inDocument: unknown): void {
    this.conflicts.push({ part, tool: toWords(inTool), document: toWords(inDocument), kept });
  }
}

/** Entries are shown as their values, one on each line, with a style where they have one. */
function toWords(shown: unknown): string | null {
  if (shown === undefined) return null;
  if (!Array.isArray(shown)) return typeof shown === 'string' ? shown : stringifyJson(shown);
  const lines = (shown as { key: string; value: string }[]).map(({ key, value, ...format }) =>
    isSameJson(format, {}) ? value : `${value} ${stringifyJson(format)}`,
  );
  return lines.join('\n');
}
