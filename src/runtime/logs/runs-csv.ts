import { stringify } from 'csv-stringify/sync';
import { ExactNumber, type Json, toText } from '../../common/json.js';
import { toStorable } from '../../common/text.js';
import type { LoggedRun } from './logs.service.js';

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
] as const;

const OPTIONS = {
  record_delimiter: 'windows',
  quoted_match: /[\r\n;\t]/,
  escape_formulas: true,
  // A negative number is no formula.
  cast: {
    number: (value: number) => ({ value: String(value), escape_formulas: false }),
    object: (value: object) => ({
      value: toText(value as Json),
      escape_formulas: !(value instanceof ExactNumber),
    }),
    boolean: String,
    string: toStorable,
    date: (value: Date) => value.toISOString(),
  },
} as const;

/** CSV that a spreadsheet opens as UTF-8, and in which no text is taken for a formula. */
export async function* toCsv(chunks: AsyncIterable<LoggedRun[]>): AsyncGenerator<string> {
  yield stringify([[...COLUMNS]], { ...OPTIONS, bom: true });
  for await (const runs of chunks) {
    yield stringify(
      runs.map((run) => COLUMNS.map((column) => run[column])),
      OPTIONS,
    );
  }
}
