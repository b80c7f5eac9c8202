import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import {
  generateText,
  jsonSchema,
  type LanguageModelMiddleware,
  type ModelMessage,
  tool,
  wrapLanguageModel,
} from 'ai';
import {
  ExactNumber,
  type Json,
  mapJson,
  parseJson,
  restoreNumbers,
  stringifyJson,
  withDoubles,
} from '../../common/json.js';
import { parseTarget, type Target } from '../../templates/target.js';
import { textOf } from '../egress/decode-reply.js';
import type { Egress } from '../egress/egress.js';
import type { ModelAccess, Prompt, Step } from './model-client.js';

type Access = ModelAccess & { baseUrl: string };
type Model = Parameters<typeof wrapLanguageModel>[0]['model'];

// The SDK would print its warnings into the server's structured log.
globalThis.AI_SDK_LOG_WARNINGS = false;

export async function generateStep(
  access: Access,
  prompt: Prompt,
  egress: Egress,
  signal: AbortSignal,
): Promise<Step> {
  const tools = (prompt.tools ?? []).map(({ name, description, parameters }) => {
    return [name, tool({ description, inputSchema: jsonSchema(withDoubles(parameters) as object) })] as const;
  });
  const result = await generateText({
    ...prompt,
    system: prompt.system || undefined,
    model: wrapLanguageModel({
      model: createModel(access, guardedFetch(egress, access, signal)),
      middleware: keepDigits,
    }),
    tools: Object.fromEntries(tools),
    abortSignal: signal,
    maxRetries: 1,
  });
  return {
    text: result.text,
    calls: result.toolCalls.map((call) => ({
      id: call.toolCallId,
      name: call.toolName,
      arguments: unmark(call.input),
    })),
    // The SDK answers a malformed call itself. Here every call is answered, and logged, by the session.
    messages: toHistory(result.response.messages.filter(({ role }) => role === 'assistant')),
  };
}

function createModel({ provider, model, baseUrl, apiKey }: Access, fetch: typeof globalThis.fetch): Model {
  // Always a string: with none, a provider would send the key in this server's own environment.
  const options = { baseURL: baseUrl, apiKey: apiKey ?? '', fetch };
  switch (provider) {
    case 'OPENAI':
      return createOpenAI(options).chat(model);
    case 'ANTHROPIC':
      return createAnthropic(options)(model);
    case 'GEMINI':
      return createGoogleGenerativeAI(options)(model);
    case 'OPENAI_COMPATIBLE':
      return createOpenAICompatible({ ...options, name: 'compatible' })(model);
  }
}

function guardedFetch(egress: Egress, { allowList }: Access, signal: AbortSignal): typeof globalThis.fetch {
  return async (url, init) => {
    const target = parseTarget(new Request(url).url) as Target;
    const headers = [...new Headers(init?.headers)].map(([key, value]) => ({ key, value }));
    const body = restoreNumbers(init?.body as string);
    const reply = await egress.send(allowList, { ...target, method: 'POST', headers, body }, { signal });
    const retryAfter = reply.headers['retry-after'] ?? '';
    return new Response(markLongNumbers(textOf(reply)) || null, {
      status: reply.status,
      headers: { 'retry-after': retryAfter },
    });
  };
}

// OpenAI's arguments are JSON inside a JSON string, so they need a pass of their own.
const keepDigits: LanguageModelMiddleware = {
  specificationVersion: 'v3',
  async wrapGenerate({ doGenerate }) {
    const result = await doGenerate();
    const content = result.content.map((part) =>
      part.type === 'tool-call' ? { ...part, input: markLongNumbers(part.input) } : part,
    );
    return { ...result, content };
  },
};

/** The SDK reads numbers as doubles, so a long one passes through it as a marked string. */
function markLongNumbers(text: string): string {
  try {
    return /\d{16}/.test(text) ? JSON.stringify(parseJson(text, { valuesOnly: true })) : text;
  } catch {
    return text;
  }
}

function unmark(value: unknown): Json {
  return parseJson(stringifyJson(value ?? null));
}

// The SDK would round them again on the way back, so the model is shown its own long numbers as text.
function toHistory(messages: ModelMessage[]): ModelMessage[] {
  return mapJson(unmark(messages), (leaf) =>
    leaf instanceof ExactNumber ? leaf.digits : leaf,
  ) as ModelMessage[];
}
