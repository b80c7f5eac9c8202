import { expect, it } from '@jest/globals';
import type { Schemas } from '../sdk/src/index.js';
import { type Line, scriptedModel } from './support/scripted-model.js';
import { useService } from './support/service.js';
import { call } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService({ OPENAI_API_KEY: 'of-the-server', TOOLYARD_MODEL_TIMEOUT_SECONDS: '5' });
const upstream = useUpstream();
const KEY = 'key-of-the-provider';
const FIND = { name: 'find', arguments: '{"id":9007199254740993}' };

async function given(provider: Schemas['Llm']['provider'], lines: Line[]) {
  const tenant = await service().newTenant();
  const { client } = tenant;
  const [shop, model] = [upstream.endpoint(() => 'in the van'), scriptedModel(upstream, provider, lines)];
  const tool = await tenant.tool({
    name: 'find',
    method: 'POST',
    url: shop.url,
    body: '[{id}]',
    arguments: [{ name: 'id', dataType: 'ANY' }],
  });
  const { id: agentId } = await tenant.agent([tool, { builtIn: 'describe_image' }]);
  const { id: credentialId } = await client.credentials.create({
    name: 'Model',
    type: 'BEARER',
    token: KEY,
    origins: [upstream.origin],
  });
  const llm = { provider, model: 'small', baseUrl: model.url, credentialId };
  await client.agents.updateSetting(agentId, { instructions: 'Be brief.', maxIterations: 3, llm });
  return { tenant, client, agentId, llm, shop, model, session: await client.startSession({ agentId }) };
}

it.each([
  ['OPENAI', 'authorization'],
  ['OPENAI_COMPATIBLE', 'authorization'],
  ['ANTHROPIC', 'x-api-key'],
  ['GEMINI', 'x-goog-api-key'],
] as const)('runs a turn with %s, and remembers it in the next', async (provider, header) => {
  const { client, session, shop, model } = await given(provider, [FIND, 'It is on its way.', 'Welcome.']);
  expect(await session.chat('Where is it?')).toMatchObject({
    reply: 'It is on its way.',
    finishReason: 'REPLIED',
    runs: [{ toolName: 'find', status: 'SUCCESS' }],
  });
  expect(shop.requests[0]!.body).toBe('[9007199254740993]');
  expect(model.requests[0]!.headers[header]).toContain(KEY);

  await session.chat('Thanks');
  expect(model.requests[2]!.body).toMatch(/Where is it\?.*in the van.*on its way.*Thanks/);
  expect(model.requests[2]!.body).toContain('Be brief.');
  expect((await client.sessions.get(session.id)).messages.map(({ text }) => text)).toEqual([
    'Where is it?',
    'It is on its way.',
    'Thanks',
    'Welcome.',
  ]);
});

it('answers bad calls, and stops at maxIterations', async () => {
  const { session, model } = await given('OPENAI', [
    { name: 'nope', arguments: '{}' },
    { name: 'find', arguments: '{"id":' },
    FIND,
    'Never said.',
  ]);
  const { runs, finishReason } = await session.chat('Go');
  expect([finishReason, ...runs.map(({ error }) => error?.code)]).toEqual([
    'MAX_ITERATIONS',
    'tool_unavailable',
    'invalid_arguments',
    undefined,
  ]);
  expect(model.requests).toHaveLength(3);
});

it("gives a provider's error in plain words, without the key, and keeps the runs", async () => {
  const { client, session } = await given('OPENAI', [FIND]);
  await expect(session.chat('Go')).rejects.toMatchObject({
    status: 502,
    message: "The model's provider answered HTTP 400: No lines left for Bearer ***",
  });
  expect((await client.logs.list({ sessionId: session.id })).results).toMatchObject([{ status: 'SUCCESS' }]);
});

it('says so where the model is silent, not allowed, or not set', async () => {
  const { tenant, client, agentId, llm, session } = await given('OPENAI', []);
  const silent = upstream.holding();
  await client.agents.updateSetting(agentId, { llm: { ...llm, baseUrl: silent.url, credentialId: null } });
  await expect(session.chat('Go')).rejects.toMatchObject({
    status: 502,
    message: 'The model did not answer within 5 seconds',
  });
  expect(JSON.stringify(silent.requests)).not.toContain('of-the-server');

  await service().client().accounts.update(tenant.id, { egressAllow: [] });
  await expect(session.chat('Go')).rejects.toMatchObject({ details: { reason: 'egress_blocked' } });
  await client.agents.updateSetting(agentId, { llm: null });
  await expect(session.chat('Go')).rejects.toMatchObject({
    status: 409,
    message: expect.stringContaining('no model'),
  });
});

it('describes an image that it fetches itself', async () => {
  const { session, model } = await given('ANTHROPIC', ['A lamp.']);
  const png = Buffer.from('89504e470d0a1a0a', 'hex');
  const { url } = upstream.replying(200, { 'content-type': 'image/png' }, png);
  expect((await call(session, 'describe_image', { url, question: 'What is it?' })).text).toBe('A lamp.');
  expect(model.requests[0]!.body).toContain(png.toString('base64'));
  expect((await call(session, 'describe_image', { url: upstream.endpoint().url })).text).toContain(
    'not an image',
  );
});
