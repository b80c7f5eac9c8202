import { expect, it } from '@jest/globals';
import { chatFixture, FIND } from './support/chat-fixture.js';
import { eventually } from './support/eventually.js';
import { heldLine, historyIn, type Line, PROVIDERS } from './support/scripted-model.js';
import { useService } from './support/service.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();
const given = chatFixture(service, upstream);

const FAILURE = { status: 400 };
const NOTHING_TO_RESUME = { status: 409, details: { reason: 'nothing_to_resume' } };
const ONE_TURN = [
  ['Go', null],
  ['Done.', 'REPLIED'],
];

it.each(PROVIDERS)('resumes a failed turn of %s, and repeats nothing', async (provider) => {
  const { session, shop, model, connect, transcript } = await given(provider, [
    FAILURE,
    FIND,
    FAILURE,
    'Done.',
  ]);
  const audit = upstream.endpoint();
  await connect('audit', audit.url, 'USER_MESSAGE');
  await expect(session.chat('Go')).rejects.toMatchObject({ status: 502 });
  await expect(session.resume()).rejects.toMatchObject({ status: 502 });
  expect(await session.chat('Go')).toEqual({ reply: 'Done.', finishReason: 'REPLIED', runs: [] });

  expect([audit.requests.length, shop.requests.length]).toEqual([1, 1]);
  expect(historyIn(provider, model.requests[3]!)).toEqual(['user: Go', 'call: find', 'result: in the van']);
  expect(await transcript()).toEqual(ONE_TURN);
});

it.each<[string, Line[], number]>([
  ['an empty reply', [''], 2],
  ['a filtered reply', [{ ending: 'filtered' }], 2],
  ['a cut-off call', [{ calls: [FIND], ending: 'cutOff' }], 2],
  ['cut-off text', [{ text: 'It is', ending: 'cutOff' }], 4],
  ['the last iteration', [FIND, FIND, FIND], 4],
  ['an answer', ['Yes.'], 4],
])('takes the same text after %s as a new message only if it was answered', async (_, lines, count) => {
  const { session, transcript } = await given('OPENAI', [...lines, 'Done.']);
  await session.chat('Go');
  expect((await session.chat('Go')).reply).toBe('Done.');
  expect(await transcript()).toHaveLength(count);
});

it('goes on past the last iteration and past a cut-off reply, when asked to', async () => {
  const cut = { text: 'Do', ending: 'cutOff' } as const;
  const { session, model, transcript } = await given('ANTHROPIC', [FIND, FIND, FIND, cut, 'Done.']);
  await session.chat('Go');
  expect((await transcript()).at(-1)).toEqual(['', 'MAX_ITERATIONS']);
  expect((await session.resume()).finishReason).toBe('CUT_OFF');
  await session.resume();
  expect(model.requests[4]!.body).toBe(model.requests[3]!.body);
  expect(await transcript()).toEqual(ONE_TURN);
});

it('keeps a cut-off reply when resuming it fails', async () => {
  const { session, transcript } = await given('OPENAI', [{ text: 'Do', ending: 'cutOff' }, FAILURE, 'Done.']);
  await session.chat('Go');
  await expect(session.resume()).rejects.toMatchObject({ status: 502 });
  expect((await transcript()).at(-1)).toEqual(['Do', 'CUT_OFF']);
  await session.resume();
  expect(await transcript()).toEqual(ONE_TURN);
});

it('says so where there is nothing to resume', async () => {
  const { session } = await given('OPENAI', ['Done.', FAILURE]);
  await expect(session.resume()).rejects.toMatchObject(NOTHING_TO_RESUME);
  await session.userMessage('Go');
  expect((await session.resume()).reply).toBe('Done.');
  await expect(session.resume()).rejects.toMatchObject(NOTHING_TO_RESUME);

  await expect(session.chat('More')).rejects.toMatchObject({ status: 502 });
  await session.agentMessage('A person will help you.');
  await expect(session.resume()).rejects.toMatchObject(NOTHING_TO_RESUME);
});

it('resumes from the command line', async () => {
  const { tenant, session, transcript } = await given('OPENAI', [FAILURE, 'Done.']);
  await expect(session.chat('Go')).rejects.toMatchObject({ status: 502 });
  const environment = { TOOLYARD_URL: service().url, TOOLYARD_API_KEY: tenant.apiKey };
  await service().installation.run(['sessions', 'chat', session.id], environment);
  expect(await transcript()).toEqual(ONE_TURN);
});

it('resumes under the idempotency key of a failure, and then replays the answer', async () => {
  const { session, shop, transcript } = await given('OPENAI', [FIND, FAILURE, 'Done.']);
  const send = () => session.chat('Go', { idempotencyKey: 'one' });
  await expect(send()).rejects.toMatchObject({ status: 502 });
  expect([(await send()).reply, (await send()).reply]).toEqual(['Done.', 'Done.']);
  expect(shop.requests).toHaveLength(1);
  expect(await transcript()).toEqual(ONE_TURN);
});

it('does not take a late retry under the key of a failure for a new message', async () => {
  const { session, transcript } = await given('OPENAI', [FAILURE, 'Done.', FAILURE, 'Fine.']);
  await expect(session.chat('Go', { idempotencyKey: 'one' })).rejects.toMatchObject({ status: 502 });
  await session.resume();
  await expect(session.chat('More', { idempotencyKey: 'two' })).rejects.toMatchObject({ status: 502 });
  await session.chat('Never mind');

  expect((await session.chat('Go', { idempotencyKey: 'one' })).reply).toBe('Done.');
  await expect(session.chat('More', { idempotencyKey: 'two' })).rejects.toMatchObject({
    status: 409,
    details: { reason: 'superseded' },
  });
  expect(await transcript()).toHaveLength(6);
});

it('takes one turn at a time, and gives a retry the answer of the attempt that was running', async () => {
  const held = heldLine('Done.');
  const { client, session, shop, model, transcript } = await given('OPENAI', [FIND, held.line, 'Fine.']);
  const first = session.chat('Go');
  await eventually(() => expect(model.requests).toHaveLength(2));
  // Of two requests under one key, one is refused only once the other is being served.
  const waiting = [];
  for (const [index, message] of ['Go', undefined, 'Next'].entries()) {
    const pair = [1, 2].map(() =>
      client.sessions.chat(session.id, { message }, { idempotencyKey: `${index}` }),
    );
    await expect(Promise.race(pair)).rejects.toMatchObject({ details: { reason: 'in_progress' } });
    waiting.push(Promise.any(pair));
  }
  expect(await transcript()).toEqual([['Go', null]]);
  held.release();

  const replies = await Promise.all([first, ...waiting]);
  expect(replies.map(({ reply }) => reply)).toEqual(['Done.', 'Done.', 'Done.', 'Fine.']);
  expect(shop.requests).toHaveLength(1);
  expect(await transcript()).toEqual([...ONE_TURN, ['Next', null], ['Fine.', 'REPLIED']]);
});

it('resumes a turn that has outgrown the history', async () => {
  const read = { name: 'read', arguments: '{}' };
  const { tenant, client, agentId, session, transcript } = await given('OPENAI', [
    { calls: Array.from({ length: 8 }, () => read) },
    FAILURE,
    'Done.',
  ]);
  const { url } = upstream.endpoint(() => 'a'.repeat(900_000));
  const { id: toolId } = await tenant.tool({ name: 'read', url, maxResultChars: 1_000_000 });
  await client.connections.create({ agentId, toolId });
  await expect(session.chat('Go')).rejects.toMatchObject({ status: 502 });
  await session.resume();
  expect(await transcript()).toEqual(ONE_TURN);
});

it('records a turn whose session ends under it', async () => {
  const { session, connect, transcript } = await given('OPENAI', [{ name: 'leave', arguments: '{}' }]);
  await connect('leave', upstream.endpoint(() => session.end()).url);
  await expect(session.chat('Go')).rejects.toMatchObject({ status: 409 });
  expect((await transcript()).at(-1)).toEqual(['', 'FAILED']);
});
