import type { Endpoint, Upstream } from './upstream.js';

/** A reply in words, or a tool call whose arguments are JSON text. */
export type Line = string | { name: string; arguments: string };

const RAW = '<arguments>';

const WRITERS = {
  OPENAI: (line: Line) => ({
    id: 'reply',
    choices: [
      typeof line === 'string'
        ? { index: 0, message: { role: 'assistant', content: line }, finish_reason: 'stop' }
        : {
            index: 0,
            message: {
              role: 'assistant',
              content: null,
              tool_calls: [{ id: 'c1', type: 'function', function: line }],
            },
            finish_reason: 'tool_calls',
          },
    ],
    usage: { prompt_tokens: 1, completion_tokens: 1 },
  }),
  ANTHROPIC: (line: Line) => ({
    type: 'message',
    id: 'reply',
    content: [
      typeof line === 'string'
        ? { type: 'text', text: line }
        : { type: 'tool_use', id: 'c1', name: line.name, input: RAW },
    ],
    stop_reason: typeof line === 'string' ? 'end_turn' : 'tool_use',
    usage: { input_tokens: 1, output_tokens: 1 },
  }),
  GEMINI: (line: Line) => ({
    candidates: [
      {
        content: {
          role: 'model',
          parts: [
            typeof line === 'string' ? { text: line } : { functionCall: { name: line.name, args: RAW } },
          ],
        },
        finishReason: 'STOP',
      },
    ],
  }),
};

/** A provider that says its lines in order, in its own wire format, and then answers 400. */
export function scriptedModel(
  upstream: Upstream,
  provider: keyof typeof WRITERS | 'OPENAI_COMPATIBLE',
  lines: Line[],
): Endpoint {
  const write = WRITERS[provider === 'OPENAI_COMPATIBLE' ? 'OPENAI' : provider];
  const script = [...lines];
  return upstream.endpoint(({ headers }, response) => {
    const line = script.shift();
    response.writeHead(line === undefined ? 400 : 200, { 'content-type': 'application/json' });
    if (line === undefined)
      return response.end(
        JSON.stringify({ error: { message: `No lines left for ${headers.authorization}` } }),
      );
    return response.end(
      JSON.stringify(write(line)).replace(`"${RAW}"`, () => (line as { arguments: string }).arguments),
    );
  });
}
