import { isJsonObject, type Json, JsonText, parseJson, stringifyJson, toText } from '../../common/json.js';
import { cutText } from '../../common/text.js';
import type { RunError } from './run.js';

/** What the log keeps of a run beside its row. All of it is masked already. */
export interface RunDetail {
  input?: Json;
  request?: Json;
  output?: Json | JsonText;
  error?: RunError;
  stdout?: string;
  httpStatus?: number;
  responseHeaders?: Record<string, string>;
  attempts?: number;
  truncated?: boolean;
  masked?: boolean;
  /** The fields that the log holds only the start of. */
  cut?: string[];
}

const MAX_FIELD_BYTES = 256 * 1024;
const CUT_MARK = '… [cut: the log keeps 256 KiB]';

export function writeDetail(detail: RunDetail): string {
  const whole = stringifyJson(detail);
  // A character is three bytes at most.
  if (whole.length * 3 <= MAX_FIELD_BYTES) return whole;

  const cut = new Set<string>();
  const keep = <T extends Json | JsonText | undefined>(field: string, value: T): T | string => {
    const text = toText(value ?? '');
    if (Buffer.byteLength(text) <= MAX_FIELD_BYTES) return value;
    cut.add(field);
    const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_FIELD_BYTES - 64));
    return cutText(text, read) + CUT_MARK;
  };
  const { input, request, output, error, stdout } = detail;
  const kept = {
    input: keep('input', input),
    // Member by member, so that the URL and headers outlast a long body.
    request: isJsonObject(request)
      ? Object.fromEntries(Object.entries(request).map(([name, value]) => [name, keep('request', value)]))
      : request,
    output: keep('output', output),
    error: error && {
      ...error,
      message: keep('error', error.message),
      traceback: keep('error', error.traceback),
    },
    stdout: keep('stdout', stdout),
  };
  return stringifyJson({ ...detail, ...kept, cut: [...cut] });
}

export type StoredDetail = Omit<RunDetail, 'output'> & { output?: Json };

export function readDetail(text: string): StoredDetail {
  return parseJson(text) as StoredDetail;
}
