import { generateText, jsonSchema, tool, type ToolSet, wrapLanguageModel } from 'ai';
import { isJsonObject, type JsonObject, stringifyJson, toText, tryParseJson } from '../../common/json.js';
import { parseTarget, type Target } from '../../templates/target.js';
import { textOf } from '../egress/decode-reply.js';
import type { Egress } from '../egress/egress.js';
import { isBlank } from './is-blank.js';
import { toLegalHistory } from './legal-history.js';
import { keepDigits, markLongNumbers, unmark, withNumbersAsText } from './long-numbers.js';
import { FailedReplyError, type ModelAccess, type Prompt, type Step } from './model-client.js';
import { type Provider, PROVIDER_OF } from './providers.js';
import { readEnding } from './read-ending.js';

type Access = ModelAccess & { baseUrl: string };
type Result = Awaited<ReturnType<typeof generateText>>;

// The SDK needs only the tools' names. What it would declare for them is replaced on the wire.
const ANY_TOOL = tool({ inputSchema: jsonSchema({ type: 'object' }) });

// The SDK would print its warnings into the server's structured log.
globalThis.AI_SDK_LOG_WARNINGS = false;

export async function generateStep(
  access: Access,
  given: Prompt,
  egress: Egress,
  signal: AbortSignal,
): Promise<Step> {
  const provider = PROVIDER_OF[access.provider];
  const prompt = { ...given, messages: toLegalHistory(given.messages) };
  const { system = '', messages, tools, temperature } = prompt;
  const fetch = guardedFetch(egress, access, prompt, signal);
  // The key is always a string: with none, a provider would send the key in this server's own environment.
  const connection = { baseURL: access.baseUrl, apiKey: access.apiKey ?? '', fetch };
  const result = await generateText<ToolSet>({
    system: isBlank(system) ? undefined : system,
    messages,
    temperature,
    model: wrapLanguageModel({
      model: provider.createModel(connection, access.model),
      middleware: keepDigits,
    }),
    tools: Object.fromEntries((tools?.names ?? []).map((name) => [name, ANY_TOOL])),
    abortSignal: signal,
    maxRetries: 1,
  });
  return toStep(provider, result);
}

function toStep(provider: Provider, result: Result): Step {
  const ending = readEnding(provider, result.finishReason, result.rawFinishReason);
  if (ending === 'FAILED') throw new FailedReplyError(`it ended with ${result.rawFinishReason}`);
  const text = isBlank(result.text) ? '' : result.text;
  if (ending !== 'COMPLETE') {
    // The calls of an unfinished reply are dropped, since even one that looks whole may be half of a plan.
    return { ending, text, calls: [], messages: text ? [{ role: 'assistant', content: text }] : [] };
  }
  if (!text && result.toolCalls.length === 0) return { ending: 'EMPTY', text, calls: [], messages: [] };
  return {
    ending,
    text,
    calls: result.toolCalls.map((call) => ({
      id: call.toolCallId,
      name: call.toolName,
      arguments: unmark(call.input),
    })),
    // The SDK answers a malformed call itself. Here every call is answered, and logged, by the session.
    messages: withNumbersAsText(result.response.messages.filter(({ role }) => role === 'assistant')),
  };
}

function guardedFetch(
  egress: Egress,
  access: Access,
  prompt: Prompt,
  signal: AbortSignal,
): typeof globalThis.fetch {
  const provider = PROVIDER_OF[access.provider];
  return async (url, init) => {
    const target = parseTarget(new Request(url).url) as Target;
    const headers = [...new Headers(init?.headers)].map(([key, value]) => ({ key, value }));
    const body = writeRequest(provider, init?.body as string, prompt);
    const request = { ...target, method: 'POST' as const, headers, body };
    const reply = await egress.send(access.allowList, request, { signal, tls: access.tls });
    const text = reply.status < 300 ? readReply(provider, textOf(reply)) : textOf(reply);
    return new Response(markLongNumbers(text) || null, {
      status: reply.status,
      headers: { 'retry-after': reply.headers['retry-after'] ?? '' },
    });
  };
}

/** Sends the tools as a host would, because the SDK rounds their numbers and drops keywords for Gemini. */
function writeRequest(provider: Provider, written: string, { tools, messages }: Prompt): string {
  const body = JSON.parse(written) as JsonObject;
  if (tools?.names.length) body.tools = tools.declarations;
  return stringifyJson(provider.mendRequest?.(body, messages) ?? body);
}

function readReply(provider: Provider, text: string): string {
  const body = tryParseJson(text);
  if (!isJsonObject(body)) return text;
  // Some gateways report a failure with status 200, which must not pass for an empty reply.
  const { error } = body;
  if (error) throw new FailedReplyError(toText((isJsonObject(error) && error.message) || error));
  return provider.mendReply ? stringifyJson(provider.mendReply(body)) : text;
}
