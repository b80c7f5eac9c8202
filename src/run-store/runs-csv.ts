import { stringify } from 'csv-stringify/sync';
import { type Json, toText } from '../common/json.js';
import { toStorable } from '../common/text.js';
import type { LoggedRun } from './logged-run.js';

const COLUMNS = [
  'id',
  'startedAt',
  'status',
  'toolId',
  'toolName',
  'agentId',
  'agentName',
  'sessionId',
  'connectionId',
  'trigger',
  'durationMs',
  'httpStatus',
  'errorCode',
  'input',
  'output',
  'error',
  'decision',
  'parentRunId',
  'userId',
] as const;

// Quoted at a semicolon or tab too, where some spreadsheets would start a new cell.
const OPTIONS = { record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ } as const;
const FORMULA = /^[=+\-@\t\r＝＋－＠]/;

/** CSV that a spreadsheet opens as UTF-8, and in which no text is taken for a formula. */
export async function* toCsv(chunks: AsyncIterable<LoggedRun[]>): AsyncGenerator<string> {
  yield stringify([[...COLUMNS]], { ...OPTIONS, bom: true });
  for await (const runs of chunks) {
    yield stringify(
      runs.map((run) => COLUMNS.map((column) => toCell(run[column]))),
      OPTIONS,
    );
  }
}

// The library's own guard would mark negative numbers too.
function toCell(value: LoggedRun[(typeof COLUMNS)[number]]): string {
  if (typeof value === 'string') return toStorable(FORMULA.test(value) ? `'${value}` : value);
  if (value instanceof Date) return value.toISOString();
  return value === null || value === undefined ? '' : toText(value as Json);
}
