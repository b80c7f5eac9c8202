import type { LanguageModelMiddleware, ModelMessage } from 'ai';
import { ExactNumber, type Json, mapJson, parseJson, stringifyJson } from '../../common/json.js';

// OpenAI's arguments are JSON inside a JSON string, so they need a pass of their own.
export const keepDigits: LanguageModelMiddleware = {
  specificationVersion: 'v3',
  async wrapGenerate({ doGenerate }) {
    const result = await doGenerate();
    return { ...result, content: result.content.map(markInput) };
  },
  async wrapStream({ doStream }) {
    const result = await doStream();
    const marking = new TransformStream({
      transform: (part: { type: string }, output) => output.enqueue(markInput(part)),
    });
    return { ...result, stream: result.stream.pipeThrough(marking) as typeof result.stream };
  },
};

function markInput<Part extends { type: string; input?: unknown }>(part: Part): Part {
  return part.type === 'tool-call' ? { ...part, input: markLongNumbers(part.input as string) } : part;
}

/** The SDK reads numbers as doubles, so a long one passes through it as a marked string. */
export function markLongNumbers(text: string): string {
  try {
    return JSON.stringify(parseJson(text, { valuesOnly: true }));
  } catch {
    return text;
  }
}

export function unmark(value: unknown): Json {
  return parseJson(stringifyJson(value ?? null));
}

// The SDK would round long numbers again on the way back, so the model is shown its own as text.
export function withNumbersAsText(messages: ModelMessage[]): ModelMessage[] {
  return mapJson(unmark(messages), (leaf) =>
    leaf instanceof ExactNumber ? leaf.digits : leaf,
  ) as ModelMessage[];
}
