import { describe, expect, it } from '@jest/globals';
import { chatFixture, FIND, MODEL_KEY } from './support/chat-fixture.js';
import { historyIn, type Line, type Provider, PROVIDERS } from './support/scripted-model.js';
import { useService } from './support/service.js';
import { useUpstream } from './support/upstream.js';

const given = chatFixture(useService(), useUpstream());

type Case = [name: string, line: Line, finishReason: string, reply: string];

const CUT_CALL = { name: 'find', arguments: '' };
const FIND_ON_THE_WIRE = { id: 'c1', type: 'function', function: FIND };
const choice = (fields: object) => ({ body: { choices: [{ index: 0, ...fields }] } });

const EVERYONES: Case[] = [
  ['no content', {}, 'EMPTY', ''],
  ['white space', ' \n', 'EMPTY', ''],
  ['reasoning alone', { reasoning: 'Hm.' }, 'EMPTY', ''],
  ['a filtered reply', { ending: 'filtered' }, 'FILTERED', ''],
  ['a filtered call', { calls: [FIND], ending: 'filtered' }, 'FILTERED', ''],
  ['cut-off text', { text: 'It is', ending: 'cutOff' }, 'CUT_OFF', 'It is'],
  ['cut-off reasoning', { reasoning: 'Hm', ending: 'cutOff' }, 'CUT_OFF', ''],
  ['a cut-off call', { calls: [CUT_CALL], ending: 'cutOff' }, 'CUT_OFF', ''],
  [
    'a whole call beside a cut one',
    { text: 'Wait', calls: [FIND, CUT_CALL], ending: 'cutOff' },
    'CUT_OFF',
    'Wait',
  ],
];
const OPENAIS: Case[] = [
  ['an empty list of choices', { body: { choices: [] } }, 'EMPTY', ''],
  ['no choices', { body: { id: 'reply' } }, 'EMPTY', ''],
  ['a filtered choice with no message', choice({ finish_reason: 'content_filter' }), 'FILTERED', ''],
  ['a refusal', choice({ message: { refusal: 'No.' }, finish_reason: 'stop' }), 'FILTERED', 'No.'],
  [
    'a refusal beside a call',
    choice({ message: { refusal: 'No.', tool_calls: [FIND_ON_THE_WIRE] }, finish_reason: 'tool_calls' }),
    'FILTERED',
    'No.',
  ],
];
const OWN: Record<Provider, Case[]> = {
  OPENAI: OPENAIS,
  OPENAI_COMPATIBLE: [
    ...OPENAIS,
    ['a filter with a detail', { calls: [FIND], reason: 'content_filter: SAFETY' }, 'FILTERED', ''],
    ['its own word for a normal end', { text: 'Yes.', reason: 'eos' }, 'REPLIED', 'Yes.'],
  ],
  ANTHROPIC: [['a full context', { calls: [FIND], reason: 'model_context_window_exceeded' }, 'CUT_OFF', '']],
  GEMINI: [
    ['no candidates', { body: {} }, 'EMPTY', ''],
    ['a blocked prompt', { body: { promptFeedback: { blockReason: 'OTHER' } } }, 'FILTERED', ''],
    ['a recitation', { reason: 'RECITATION' }, 'FILTERED', ''],
    ['a prohibited image', { reason: 'IMAGE_PROHIBITED_CONTENT' }, 'FILTERED', ''],
  ],
};

describe.each(PROVIDERS)('%s', (provider) => {
  it.each([...EVERYONES, ...OWN[provider]])('ends a turn on %s', async (_, line, finishReason, reply) => {
    const { session, shop, model, transcript } = await given(provider, [line, 'Fine.']);
    expect(await session.chat('Go')).toEqual({ reply, finishReason, runs: [] });
    expect(shop.requests).toEqual([]);
    expect(await transcript()).toEqual([
      ['Go', null],
      [reply, finishReason],
    ]);

    await session.chat('Next');
    expect(historyIn(provider, model.requests[1]!)).toEqual(
      reply ? ['user: Go', `assistant: ${reply}`, 'user: Next'] : ['user: Go\n\nNext'],
    );
  });

  it('keeps the calls of a turn that then fails, and shows the failure', async () => {
    const failure = { body: { error: { message: `Overloaded, ${MODEL_KEY}` } } };
    const { client, session, model } = await given(provider, [FIND, failure, 'Fine.']);
    const message = 'The model failed to reply: Overloaded, ***';
    await expect(session.chat('Go')).rejects.toMatchObject({ status: 502, message });
    await session.chat('Next');
    expect((await client.sessions.get(session.id)).messages).toMatchObject([
      { role: 'user', finishReason: null, error: null },
      { role: 'assistant', text: '', finishReason: 'FAILED', error: message },
      { role: 'user' },
      { role: 'assistant', finishReason: 'REPLIED', error: null },
    ]);
    expect(historyIn(provider, model.requests[2]!)).toEqual([
      'user: Go',
      'call: find',
      'result: in the van',
      'assistant: (No reply was given.)',
      'user: Next',
    ]);
  });
});

it.each([
  ['OPENAI', 'error'],
  ['OPENAI_COMPATIBLE', 'error'],
  ['ANTHROPIC', 'error'],
  ['GEMINI', 'MALFORMED_FUNCTION_CALL'],
  ['GEMINI', 'UNEXPECTED_TOOL_CALL'],
  ['GEMINI', 'OTHER'],
] as const)('runs no call from a reply that %s ends with %s', async (provider, reason) => {
  const { session, shop, model } = await given(provider, [{ calls: [FIND], reason }, 'Fine.']);
  await expect(session.chat('Go')).rejects.toMatchObject({
    status: 502,
    message: `The model failed to reply: it ended with ${reason}`,
  });
  await session.resume();
  expect(shop.requests).toEqual([]);
  expect(historyIn(provider, model.requests[1]!)).toEqual(['user: Go']);
});
