import { beforeAll, expect, it } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Service, useInstallations } from './support/service.js';

const install = useInstallations();
const { paths } = JSON.parse(readFileSync(new URL('../openapi/openapi.json', import.meta.url), 'utf8'));
const ROUTES = Object.entries(paths).flatMap(([path, methods]) =>
  Object.keys(methods as object).map((method) => [method as 'get', path.replace(/\{\w+\}/g, '1')] as const),
);
let service: Service;

beforeAll(async () => {
  service = await (
    await install()
  ).start({}, fileURLToPath(new URL('support/guarded-service.js', import.meta.url)));
});

it('a Nest guard holds on every route', async () => {
  expect(ROUTES.length).toBeGreaterThan(50);
  for (const [method, path] of ROUTES) {
    const { status, body } = await service.http()[method](path).set('x-refuse', '403');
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
