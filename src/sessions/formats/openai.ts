import { isJsonObject } from '../../common/json.js';
import { type Format, toCall } from './format.js';

export const openai: Format = {
  maxTools: 128,
  toTools: (tools) =>
    tools.map(({ target, ...declaration }) => ({ type: 'function', function: declaration })),
  readCall({ id, function: called }) {
    return isJsonObject(called) ? toCall(id, called.name, called.arguments) : toCall(id, '', {});
  },
  toMessages: (answers) =>
    answers.map(({ call, text }) => ({ role: 'tool', tool_call_id: call.id ?? '', content: text })),
};

export const openaiResponses: Format = {
  // Left unstated, strict mode would make every optional argument mandatory.
  toTools: (tools) =>
    tools.map(({ target, ...declaration }) => ({ type: 'function', ...declaration, strict: false })),
  readCall: (item) =>
    (item.type ?? 'function_call') === 'function_call'
      ? toCall(item.call_id, item.name, item.arguments)
      : undefined,
  toMessages: (answers) =>
    answers.map(({ call, text }) => ({ type: 'function_call_output', call_id: call.id ?? '', output: text })),
};
