import type { JsonObject } from '../../common/json.js';
import { Conversation } from '../../conversations/conversation.js';
import type { OfferedTool } from '../../conversations/declare-tool.js';
import { DomainError, InvalidError } from '../../platform/errors/errors.js';
import { anthropic } from './anthropic.js';
import type { ModelCall } from './format.js';
import { gemini } from './gemini.js';
import { mcp } from './mcp.js';
import { openai, openaiResponses } from './openai.js';

export const FORMATS = { openai, 'openai-responses': openaiResponses, anthropic, gemini, mcp };
export type FormatName = keyof typeof FORMATS;
export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];
const PROVIDERS = FORMAT_NAMES.filter((name) => name !== 'mcp');

/** The tool calls among a model's output. One in another provider's shape would go unanswered, so it is refused. */
export function readCalls(name: FormatName, items: JsonObject[]): ModelCall[] {
  return items.flatMap((item, index) => {
    const call = FORMATS[name].readCall(item);
    const meant = call?.name ? undefined : PROVIDERS.find((other) => FORMATS[other].readCall(item)?.name);
    if (meant)
      throw InvalidError.at(
        ['calls', index],
        `calls[${index}] is in the ${meant} format, but format is ${name}`,
      );
    return call ?? [];
  });
}

/** The tools on offer, unless there are more than the provider takes. None is ever dropped silently. */
export function toolsFor(conversation: Conversation, format: FormatName): OfferedTool[] {
  const offers = conversation.menu.list(conversation.position);
  const { maxTools = Infinity } = FORMATS[format];
  if (offers.length <= maxTools) return conversation.tools(offers);
  throw new DomainError(
    'conflict',
    `The agent offers ${offers.length} tools, and ${format} takes at most ${maxTools}. Connect some with access BY_SEARCH`,
  );
}
