import { type Format, toCall } from './format.js';

export const anthropic: Format = {
  toTools: (tools) =>
    tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters })),
  readCall: (item) =>
    (item.type ?? 'tool_use') === 'tool_use' ? toCall(item.id, item.name, item.input) : undefined,
  toMessages(answers) {
    const content = answers.map(({ call, run, text }) => ({
      type: 'tool_result',
      tool_use_id: call.id ?? '',
      content: text,
      is_error: run.error !== undefined,
    }));
    return content.length > 0 ? [{ role: 'user', content }] : [];
  },
};
