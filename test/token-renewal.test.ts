import { expect, it } from '@jest/globals';
import type { Schemas } from '../sdk/src/index.js';
import { eventually } from './support/eventually.js';
import { useService } from './support/service.js';
import { type Handler, useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();

/** A provider whose tokens are token-1, token-2 and so on, and a tool that uses them. */
async function given(handler: Handler, fields: Partial<Schemas['CreateTool']> = {}, lifetime = '') {
  const tenant = await service().newTenant();
  let issued = 0;
  const provider = upstream.endpoint((_, response) =>
    response.end(`access_token=token-${++issued}${lifetime}`),
  );
  const { id } = await tenant.client.credentials.create({
    ...{ name: 'Shop', type: 'OAUTH2', origins: [upstream.origin] },
    ...{ tokenUrl: provider.url, clientId: 'me', clientSecret: 'the-client-secret' },
  });
  const { url, requests } = upstream.endpoint(handler);
  const tool = await tenant.tool({ url, credentialId: id, ...fields });
  return {
    execute: async () => (await tenant.client.tools.execute(tool.id)).status,
    issued: () => issued,
    sent: () => requests.map(({ method, headers }) => `${method} ${headers.authorization?.slice(7)}`),
  };
}

const refusingFirst =
  (status: number, headers = {}): Handler =>
  ({ headers: { authorization } }, response) =>
    response.writeHead(authorization === 'Bearer token-1' ? status : 200, headers).end();

it('renews a token with no lifetime on a 403, once', async () => {
  const { execute, sent } = await given(refusingFirst(403), { method: 'POST' });
  expect([await execute(), await execute()]).toEqual(['SUCCESS', 'SUCCESS']);
  expect(sent()).toEqual(['POST token-1', 'POST token-2', 'POST token-2']);
});

it('takes a 403 for a lack of rights while a token has time left, unless the reply blames the token', async () => {
  const plain = await given(refusingFirst(403), {}, '&expires_in=3600');
  expect([await plain.execute(), plain.issued()]).toEqual(['ERROR', 1]);
  const challenge = { 'www-authenticate': 'Bearer error="invalid_token"' };
  const blaming = await given(refusingFirst(403, challenge), {}, '&expires_in=3600');
  expect([await blaming.execute(), blaming.issued()]).toEqual(['SUCCESS', 2]);
});

it.each([401, 403])('spaces out renewals for an API that always answers %d, and recovers', async (status) => {
  const { execute, issued } = await given(({ headers }, response) =>
    response.writeHead(headers.authorization === 'Bearer token-3' ? 200 : status).end(),
  );
  for (let count = 0; count < 5; count++) expect(await execute()).toBe('ERROR');
  expect(issued()).toBe(2);
  await eventually(async () => expect(await execute()).toBe('SUCCESS'));
  expect(issued()).toBe(3);
});

it('renews each time that it helps', async () => {
  let good = 1;
  const { execute } = await given(({ headers }, response) =>
    response.writeHead(headers.authorization === `Bearer token-${good}` ? 200 : 401).end(),
  );
  for (; good < 5; good++) expect(await execute()).toBe('SUCCESS');
});

it('does not repeat a write that was refused only after a redirect, but renews for the next', async () => {
  const receipt = upstream.endpoint(refusingFirst(401));
  const { execute, sent } = await given(
    (_, response) => response.writeHead(303, { location: receipt.url }).end(),
    {
      method: 'POST',
    },
  );
  expect([await execute(), sent()]).toEqual(['ERROR', ['POST token-1']]);
  expect([await execute(), sent()]).toEqual(['SUCCESS', ['POST token-1', 'POST token-2']]);
});

it('does not repeat a write whose earlier attempt may have taken effect', async () => {
  const statuses = [504, 401];
  const { execute, sent } = await given((_, response) => response.writeHead(statuses.shift() ?? 200).end(), {
    method: 'PUT',
    retries: 1,
  });
  expect([await execute(), sent()]).toEqual(['ERROR', ['PUT token-1', 'PUT token-1']]);
});
