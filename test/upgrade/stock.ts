import type { Toolyard } from '../../sdk/src/index.js';
import { OAUTH_CLIENT, type startOAuthServer } from '../support/oauth-server.js';
import { scriptedModel } from '../support/scripted-model.js';
import type { Service } from '../support/service.js';
import { call, number, text } from '../support/tenant.js';
import type { Upstream } from '../support/upstream.js';

/** Secrets that the first release knew to be secret. */
export const SECRETS = {
  bearer: 'bearer-7Qx41aa',
  apiKey: 'api-key-7Qx41bb',
  password: 'password-7Qx41cc',
  variable: 'variable-7Qx41dd',
  agent: 'agent-7Qx41ee',
  session: 'session-7Qx41ff',
  bound: 'bound-7Qx41gg',
};

const COUNTER = `
import os, helpers
def count(heap: dict) -> dict:
    """Count the session's calls."""
    heap["calls"] = helpers.next(heap.get("calls", 0))
    return {"calls": heap["calls"], "hasToken": os.environ["SESSION_TOKEN"].endswith("ff")}
`;

const DOCUMENT = {
  openapi: '3.0.3',
  info: { title: 'Shop', version: '1' },
  paths: { '/orders': { get: { operationId: 'listOrders', responses: { 200: { description: 'Orders' } } } } },
};

/** Fills a new account with every kind of resource, and uses them. */
export async function stock(
  service: Service,
  upstream: Upstream,
  oauth: Awaited<ReturnType<typeof startOAuthServer>>,
) {
  const tenant = await service.newTenant();
  const { client } = tenant;
  const shop = upstream.endpoint(({ headers, path, body }) => ({ headers, path, body }));
  const model = scriptedModel(upstream, 'OPENAI', [{ name: 'look', arguments: '{}' }, 'Hello.', 'Again.']);

  const origins = [upstream.origin];
  const refreshToken = await oauth.signIn('ada');
  const signed = [];
  for (const signIn of [
    { type: 'BEARER', token: SECRETS.bearer },
    { type: 'API_KEY', in: 'QUERY', key: 'api_key', value: SECRETS.apiKey },
    { type: 'BASIC', username: 'ada', password: SECRETS.password },
    { type: 'OAUTH2', tokenUrl: oauth.tokenUrl, ...OAUTH_CLIENT, refreshToken },
  ] as const) {
    const { id: credentialId } = await client.credentials.create({ name: signIn.type, origins, ...signIn });
    const tool = await tenant.tool({ url: shop.url, credentialId, tags: ['signed'] });
    await client.tools.execute(tool.id);
    signed.push(tool);
  }

  const pay = await tenant.tool({
    name: 'pay',
    method: 'POST',
    url: `${shop.url}/pay`,
    headers: [{ key: 'Authorization', value: 'Bearer {TOOL_TOKEN}' }],
    body: '{"amount":{amount},"pin":"{pin}"}',
    arguments: [number('amount'), text('pin', { secret: true })],
    environment: [{ name: 'TOOL_TOKEN', value: SECRETS.variable }],
    repeatLimit: 2,
    allowDuplicateCalls: false,
  });
  const look = await tenant.tool({
    name: 'look',
    url: `${shop.url}/look?token={AGENT_TOKEN}`,
    environment: [{ name: 'AGENT_TOKEN', source: 'AGENT' }],
  });
  const refund = await tenant.tool({ name: 'refund', method: 'POST', url: `${shop.url}/refund` });
  const deleted = await tenant.tool({ name: 'deleted', url: shop.url });
  await client.tools.execute(deleted.id, { arguments: { stray: 1 } });
  await client.tools.delete(deleted.id);
  const importRequest = { document: JSON.stringify(DOCUMENT), baseUrl: shop.url };
  await client.tools.import(importRequest);

  const helpers = await client.modules.create({
    name: 'helpers',
    files: [{ name: 'helpers.py', content: 'def next(n):\n    return n + 1\n' }],
  });
  const counter = await client.modules.create({
    name: 'counter',
    files: [{ name: 'counter.py', content: COUNTER }],
    dependencyIds: [helpers.id],
    tools: [{ function: 'count' }],
  });
  const skill = await client.skills.create({
    name: 'returns',
    instructions: 'Check the order first.',
    tools: [{ toolId: refund.id }],
  });
  const agent = await tenant.agent(
    [
      { toolId: pay.id, parameters: { pin: { value: SECRETS.bound } } },
      look,
      counter.tools[0]!,
      { skillId: skill.id, access: 'BY_NAME' },
      { builtIn: 'current_time', trigger: { type: 'ON_EVENT', event: 'SESSION_START' } },
    ],
    {
      environment: [{ name: 'AGENT_TOKEN', value: SECRETS.agent }],
      workflow: {
        initialState: 'greeting',
        states: ['greeting', 'helping'],
        transitions: [{ name: 'verified', from: 'greeting', to: 'helping' }],
      },
    },
  );
  await client.agents.updateSetting(agent.id, {
    instructions: 'Be brief.',
    llm: { provider: 'OPENAI', model: 'small', baseUrl: model.url, credentialId: signed[0]!.credentialId },
  });

  const session = await client.startSession({
    agentId: agent.id,
    variables: { customerId: 1234567890123456789n },
    environment: { SESSION_TOKEN: SECRETS.session },
  });
  await client.sessions.event(session.id, { type: 'TRANSITION', transition: 'verified' });
  await call(session, 'pay', { amount: 5 });
  await call(session, 'count');
  await call(session, 'open_skill', { name: 'returns' });
  await session.chat('Hi');

  const once = { idempotencyKey: 'refund-1' };
  const refunded = await client.tools.execute(refund.id, {}, once);
  const viewer = await client.apiKeys.create({ name: 'Viewer', role: 'VIEWER' });
  const runner = await client.apiKeys.create({ name: 'Host', role: 'RUNNER', agentId: agent.id });
  const keys = { admin: tenant.apiKey, viewer: viewer.key, runner: runner.key };
  return { tenant, keys, shop, model, signed, pay, agent, session, importRequest, once, refunded };
}

/** All that the API shows of an account. */
export async function readAll(client: Toolyard) {
  const agents = await client.agents.list().all();
  const each = <T, Id>(rows: { id: Id }[], read: (id: Id) => Promise<T>) =>
    Promise.all(rows.map(({ id }) => read(id)));
  return {
    agents,
    settings: await each(agents, (id) => client.agents.getSetting(id)),
    tools: await client.tools.list().all(),
    credentials: await client.credentials.list().all(),
    skills: await client.skills.list().all(),
    connections: await client.connections.list().all(),
    modules: await each(await client.modules.list().all(), (id) => client.modules.get(id)),
    keys: await client.apiKeys.list().all(),
    sessions: await each(await client.sessions.list().all(), (id) => client.sessions.get(id)),
    runs: await each(await client.logs.list().all(), (id) => client.logs.get(id)),
  };
}
