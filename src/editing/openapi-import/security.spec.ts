import { describe, expect, it } from '@jest/globals';
import { BASE, STRING, call, namesOf, only, openapi, param } from './spec-support.js';

describe('security', () => {
  const secured = (securitySchemes: object, parameters: object[] = []) =>
    openapi(
      { '/x': { get: { parameters } } },
      { components: { securitySchemes }, security: [keyedBy(securitySchemes)] },
    );
  const keyedBy = (schemes: object) => Object.fromEntries(Object.keys(schemes).map((name) => [name, []]));

  it.each([
    [{ type: 'http', scheme: 'Bearer' }, 'BEARER'],
    [{ type: 'http', scheme: 'basic' }, 'BASIC'],
    [{ type: 'apiKey', in: 'query', name: 'k' }, 'API_KEY with in QUERY and key "k"'],
    [
      { type: 'oauth2', flows: { clientCredentials: { tokenUrl: '/token' } } },
      `OAUTH2 with tokenUrl ${BASE}/token`,
    ],
  ])('names the credential for %j', async (scheme, credential) => {
    const { warnings } = await only(secured({ s: scheme }));
    expect(warnings).toEqual([`Security scheme "s": create a credential of type ${credential}, for ${BASE}`]);
  });

  it('makes no argument of a parameter that repeats the sign-in', async () => {
    const schemes = {
      a: { type: 'http', scheme: 'bearer' },
      b: { type: 'apiKey', in: 'header', name: 'X-Key' },
    };
    const parameters = [
      ...['Authorization', 'x-key', 'token'].map((name) => param('header', name)),
      param('query', 'access_token', STRING, { description: 'Your access token' }),
      param('query', 'token', STRING, { description: 'Where the last page ended' }),
    ];
    const tool = await only(secured(schemes, parameters));
    expect(call(tool, { token: 'p2' })).toMatchObject({ url: `${BASE}/x?token=p2`, headers: [] });
    expect(namesOf(tool)).toEqual(['token']);
  });

  it('takes a second key from a secret variable', async () => {
    const schemes = {
      a: { type: 'http', scheme: 'basic' },
      b: { type: 'apiKey', in: 'header', name: 'X-App' },
    };
    const tool = await only(secured(schemes), { bind: { 'X-App': { environment: 'APP' } } });
    expect(tool.environment).toEqual([{ name: 'APP', source: 'AGENT', secret: true }]);
    expect(call(tool, {}, { APP: 'k' }).headers).toEqual([{ key: 'X-App', value: 'k' }]);
    expect(tool.warnings).toEqual([expect.stringContaining('BASIC')]);
  });
});
