import type { AssistantContent, ModelMessage, UserContent } from 'ai';
import { isBlank } from './is-blank.js';

type AssistantPart = Exclude<AssistantContent, string>[number];

const OPENING: ModelMessage = { role: 'user', content: '(The conversation so far follows.)' };
const NO_REPLY: ModelMessage = { role: 'assistant', content: '(No reply was given.)' };
const NO_WORDS = '(An empty message.)';

/**
 * Returns the history in a form that every provider takes: the user speaks first, the two sides take turns,
 * and no text is blank. It is applied on sending, so it also covers what hosts and earlier versions stored.
 */
export function toLegalHistory(messages: ModelMessage[]): ModelMessage[] {
  const history: ModelMessage[] = [];
  for (const message of messages.flatMap(withoutBlanks)) {
    const previous = history.at(-1);
    if (!previous && message.role !== 'user') history.push(OPENING);
    if (previous?.role === 'tool' && message.role === 'user') history.push(NO_REPLY);
    const joined = previous && join(previous, message);
    if (joined) history.pop();
    history.push(joined ?? message);
  }
  return history;
}

function withoutBlanks(message: ModelMessage): ModelMessage[] {
  if (message.role === 'user') return [{ ...message, content: withWords(message.content) }];
  if (message.role !== 'assistant') return [message];
  const content = partsOf(message.content).filter((part) => part.type !== 'text' || !isBlank(part.text));
  const saysSomething = content.some(({ type }) => type === 'text' || type === 'tool-call');
  return saysSomething ? [{ ...message, content: content.map(withThoughtSignature) }] : [];
}

// A blank message is replaced and not dropped, because the model may be about to answer it.
function withWords(content: UserContent): UserContent {
  return typeof content === 'string' && isBlank(content) ? NO_WORDS : content;
}

/** The SDK stores a compatible server's thought signature under one name, and sends back only what is under another. */
function withThoughtSignature(part: AssistantPart): AssistantPart {
  if (part.type !== 'tool-call') return part;
  const thoughtSignature = part.providerOptions?.compatible?.thoughtSignature;
  if (!thoughtSignature) return part;
  return { ...part, providerOptions: { ...part.providerOptions, google: { thoughtSignature } } };
}

/** Returns one message for two in a row from the same side, and nothing for any other pair. */
function join(first: ModelMessage, second: ModelMessage): ModelMessage | undefined {
  if (first.role === 'assistant' && second.role === 'assistant') {
    const spaced = partsOf(first.content).map((part, index, { length }) =>
      part.type === 'text' && index === length - 1 ? { ...part, text: `${part.text}\n\n` } : part,
    );
    return { role: 'assistant', content: [...spaced, ...partsOf(second.content)] };
  }
  const areUsers = first.role === 'user' && second.role === 'user';
  if (!areUsers || typeof first.content !== 'string' || typeof second.content !== 'string') return undefined;
  return { role: 'user', content: `${first.content}\n\n${second.content}` };
}

function partsOf(content: AssistantContent): AssistantPart[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}
