import { isJsonObject, type Json, type JsonObject } from '../../common/json.js';
import { type Format, toCall } from './format.js';
import { isImage, newShowing, type ShownFile } from './shown-files.js';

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
  toMessages(answers) {
    const show = newShowing();
    return answers.map(({ call, run, text }) => ({
      type: 'function_call_output',
      call_id: call.id ?? '',
      output: toOutput(text, show(run)),
    }));
  },
};

function toOutput(text: string, files: ShownFile[]): Json {
  const parts = files.map((file): JsonObject => {
    const url = `data:${file.mediaType};base64,${file.base64}`;
    return isImage(file)
      ? { type: 'input_image', image_url: url }
      : { type: 'input_file', filename: file.name, file_data: url };
  });
  return parts.length > 0 ? [{ type: 'input_text', text }, ...parts] : text;
}
