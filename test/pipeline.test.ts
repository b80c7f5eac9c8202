import { beforeAll, expect, it } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Service, useInstallations } from './support/service.js';

const install = useInstallations();
const { paths } = JSON.parse(readFileSync(new URL('../openapi/openapi.json', import.meta.url), 'utf8'));
const AN_ID: Record<string, string> = {
  agentId: '0b6f7d0e-5c1a-4f43-9d53-2f0c6f1f8a11',
  sessionId: `ses_${'0'.repeat(44)}`,
  runId: `run_${'0'.repeat(26)}`,
};
type Operation = {
  requestBody?: { content: Record<string, { example: object }> };
  parameters: { name: string; in: string; required: boolean }[];
};
const ROUTES = Object.entries<Record<string, Operation>>(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, { requestBody, parameters }]) => {
    const query = parameters
      .flatMap((each) => (each.in === 'query' && each.required ? `${each.name}=a` : []))
      .join('&');
    const url = `${path.replace(/\{(\w+)\}/g, (_, name) => AN_ID[name] ?? '1')}?${query}`;
    return [method as 'get', url, requestBody?.content['application/json']?.example] as const;
  }),
);
let service: Service;

beforeAll(async () => {
  service = await (
    await install()
  ).start({}, fileURLToPath(new URL('support/guarded-service.js', import.meta.url)));
});

it('a Nest guard holds on every route', async () => {
  expect(ROUTES.length).toBeGreaterThan(50);
  for (const [method, path, example] of ROUTES) {
    const { status, body } = await service.http()[method](path).set('x-refuse', '403').send(example);
    expect([method, path, status, body.error?.code]).toEqual([method, path, 403, 'forbidden']);
  }
});

it.each([
  [401, 'unauthorized'],
  [409, 'conflict'],
  [429, 'rate_limited'],
  [503, 'unavailable'],
])('a %i that a guard throws keeps its status, as %s', async (status, code) => {
  expect(await service.http().post('/public/v1/tools/1/execute').set('x-refuse', `${status}`)).toMatchObject({
    status,
    body: { error: { code, message: 'Refused by the guard' } },
  });
});

it("a guard's refusal is not kept for the request's idempotency key", async () => {
  const send = (status: number) =>
    service
      .http()
      .post('/public/v1/tools/1/execute')
      .set({ 'x-refuse': `${status}`, 'idempotency-key': 'one' });
  expect([(await send(403)).status, (await send(409)).status]).toEqual([403, 409]);
});
