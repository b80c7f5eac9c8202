import type { Service } from '../support/service.js';
import { call, text } from '../support/tenant.js';
import type { Upstream } from '../support/upstream.js';

export const EXPOSED = 'exposed-7Qx41-0123456789';

/** Fills an account with values that are secret only by where they go, or by a name that the first release did not know. */
export async function stockExposed(service: Service, upstream: Upstream) {
  const tenant = await service.newTenant();
  const shop = upstream.endpoint(({ headers, path, body }) => ({
    headers,
    path,
    body,
    access_token: `${EXPOSED}-g`,
  }));
  const tool = await tenant.tool({
    name: 'send',
    method: 'POST',
    url: `${shop.url}?key={MAPS}&region={REGION}&a={PUBLIC_KEY}`,
    headers: [{ key: 'Authorization', value: 'Bearer {SHOP}' }],
    body: `{"password":"{bound}","client_secret":"${EXPOSED}-e"}`,
    arguments: [text('bound')],
    environment: [
      { name: 'MAPS', value: `${EXPOSED}-a` },
      { name: 'DB_PASS', value: `${EXPOSED}-b` },
      { name: 'SHOP' },
      { name: 'REGION', value: 'eu-west-1' },
      { name: 'PUBLIC_KEY', value: 'pk-readable', secret: false },
    ],
  });
  const parameters = { bound: { value: `${EXPOSED}-c` } };
  await tenant.client.skills.create({ name: 'sending', tools: [{ toolId: tool.id, parameters }] });
  const environment = [
    { name: 'SHOP', value: `${EXPOSED}-d` },
    { name: 'GITHUB_PAT', value: `${EXPOSED}-f` },
  ];
  const agent = await tenant.agent([{ toolId: tool.id, parameters }], { environment });
  const session = await tenant.client.startSession({ agentId: agent.id });
  await call(session, 'send');
  return {
    apiKey: tenant.apiKey,
    viewer: (await tenant.client.apiKeys.create({ name: 'Viewer', role: 'VIEWER' })).key,
    shop,
    tool,
    session,
  };
}
