import type { Target } from '../../catalog/tools/attachment.js';
import type { JsonObject } from '../../common/json.js';
import { kindOf } from '../../tool-kinds/registry.js';
import { type Answer, type Format, toCall } from './format.js';

const READING_BUILT_INS = [
  'open_skill',
  'search_skills',
  'search_tools',
  'check_run',
  'current_time',
  'describe_image',
];
const ANNOTATIONS = {
  READS: { readOnlyHint: true },
  WRITES: { readOnlyHint: false },
  DELETES: { readOnlyHint: false, destructiveHint: true },
};
// A larger binary result would not fit a model's request.
const MAX_INLINE_BYTES = 5 * 1024 * 1024;

export const mcp: Format = {
  toTools: (tools) =>
    tools.map(({ name, description, parameters, target }) => ({
      name,
      title: typeof target === 'string' ? name : target.name,
      description,
      inputSchema: parameters,
      annotations: annotate(target),
    })),
  readCall: (item) => toCall(item.id, item.name, item.arguments),
  toMessages: (answers) => answers.map(toMcpResult),
};

export function toMcpResult({ run, text }: Answer): JsonObject {
  const isError = run.error !== undefined;
  if (!run.isBinary || isError || run.truncated || run.contentLength > MAX_INLINE_BYTES) {
    return { content: [{ type: 'text', text }], isError };
  }
  const { contentType: mimeType, base64 } = run.output as { contentType: string; base64: string };
  const kind = /^(image|audio)\//.exec(mimeType)?.[1];
  const block: JsonObject = kind
    ? { type: kind, data: base64, mimeType }
    : { type: 'resource', resource: { uri: `toolyard://runs/${run.id}`, mimeType, blob: base64 } };
  return { content: [block], isError };
}

function annotate(target: Target): JsonObject {
  if (typeof target === 'string') return { readOnlyHint: READING_BUILT_INS.includes(target) };
  return ANNOTATIONS[kindOf(target.definition).impactOf(target.definition)];
}
