import type { Json } from '../../common/json.js';
import { type Format, toCall } from './format.js';
import { isImage, newShowing, type ShownFile } from './shown-files.js';

export const anthropic: Format = {
  toTools: (tools) =>
    tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters })),
  readCall: (item) =>
    (item.type ?? 'tool_use') === 'tool_use' ? toCall(item.id, item.name, item.input) : undefined,
  toMessages(answers) {
    const show = newShowing();
    const content = answers.map(({ call, run, text }) => ({
      type: 'tool_result',
      tool_use_id: call.id ?? '',
      content: toContent(text, show(run)),
      is_error: run.error !== undefined,
    }));
    return content.length > 0 ? [{ role: 'user', content }] : [];
  },
};

function toContent(text: string, files: ShownFile[]): Json {
  const blocks = files.map((file) => ({
    type: isImage(file) ? 'image' : 'document',
    source: { type: 'base64', media_type: file.mediaType, data: file.base64 },
  }));
  return blocks.length > 0 ? [{ type: 'text', text }, ...blocks] : text;
}
