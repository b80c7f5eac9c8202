import { isJsonObject, type Json } from '../../common/json.js';
import { toStorable } from '../../common/text.js';
import type { AnalyzedFunction, CallResult } from './types.js';

const MAX_TEXT_LENGTH = 1000;

export interface CheckTarget extends Pick<AnalyzedFunction, 'file' | 'line' | 'name' | 'binding'> {
  /** Whether the function itself must be callable. Otherwise its file is only imported. */
  isTool: boolean;
}

export interface LoadProblem {
  file: string;
  line: number;
  message: string;
  /** False where a real call might get further, since it has an agent's variables and a network. */
  isFault: boolean;
}

/** Reads the worker's findings. The tenant's code ran in that worker, so their shape is checked. */
export function toLoadProblems(result: CallResult, { file, line }: CheckTarget): LoadProblem[] {
  const wantedNetwork = result.egressBlocked !== undefined;
  if (!result.ok) {
    const { code, message } = result.error;
    const isOurs = !result.started || code === 'sandbox_unavailable';
    const text = code === 'aborted' ? 'The import did not finish in time' : message;
    return [{ file, line, message: toLine(text), isFault: !isOurs && !wantedNetwork }];
  }
  const findings = Array.isArray(result.output) ? result.output : [];
  return findings.filter(isJsonObject).map((finding) => ({
    file: toLine(finding.file),
    line: Number.isSafeInteger(finding.line) ? Number(finding.line) : 1,
    message: toLine(finding.message),
    isFault: finding.isCertain === true || !(wantedNetwork || finding.mayNeedVariables === true),
  }));
}

function toLine(text: Json | undefined): string {
  return typeof text === 'string' ? toStorable(text.slice(0, MAX_TEXT_LENGTH).replace(/\s+/g, ' ')) : '';
}
