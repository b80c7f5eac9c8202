import { describe, expect, it } from '@jest/globals';
import aws4 from 'aws4';
import { jwtVerify } from 'jose';
import { createHash, createPublicKey } from 'node:crypto';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Schemas } from '../sdk/src/index.js';
import { lineOf, newIdentity, newPrivateKey } from './support/certificates.js';
import { useService } from './support/service.js';
import { text } from './support/tenant.js';
import { useTlsServers } from './support/tls-server.js';
import { type Received, useUpstream } from './support/upstream.js';

type Fields = Partial<Schemas['CreateCredential']>;

const JWT_BEARER = 'urn:ietf:params:oauth:grant-type:jwt-bearer';
const WITHHELD = '__SECRET_WITHHELD__';
const ca = newIdentity('Private CA');
const [host, ada, ben] = [newIdentity('host', ca), newIdentity('ada', ca), newIdentity('ben', ca)];
const OAUTH: Fields = { type: 'OAUTH2', tokenUrl: 'https://id.example.com/token', clientId: 'me' };
const AWS = { accessKeyId: 'AKID', secretAccessKey: 'canary-aws-key', sessionToken: 'canary-session' };
const S3: Fields = { type: 'AWS_SIGV4', ...AWS, region: 'eu-west-1', service: 's3' };

const service = useService();
const upstream = useUpstream();
const elsewhere = useUpstream();
const startTlsServer = useTlsServers();

async function given(fields: Fields) {
  const tenant = await service().newTenant();
  const { credentials } = tenant.client;
  const credential = await credentials.create({
    name: 'Shop',
    type: 'NONE',
    origins: [upstream.origin],
    ...fields,
  });
  return {
    tenant,
    credential,
    update: (changes: Fields) => credentials.update(credential.id, changes),
    run: (url: string, tool: Partial<Schemas['CreateTool']> = {}, values = {}) =>
      tenant.run({ url, credentialId: credential.id, ...tool }, values),
  };
}

/** The fields at which a write is refused. */
const refusedAt = (write: Promise<unknown>) =>
  write.then(
    () => [],
    ({ details }) => details.issues.map(({ path }: { path: string[] }) => path.join('.')),
  );
const formOf = ({ body }: Received) => Object.fromEntries(new URLSearchParams(body));

describe('grants', () => {
  it('sends grantType and tokenParameters, and keeps a secret one to itself', async () => {
    const provider = upstream.endpoint(() => ({ access_token: 'the-access-token' }));
    const tokenParameters = { audience: 'https://api.example.com', password: 'canary-password' };
    const { credential, update, run } = await given({
      ...{ ...OAUTH, tokenUrl: provider.url, clientSecret: 's3' },
      ...{ grantType: 'password', tokenParameters },
    });
    expect(credential.tokenParameters).toEqual({ ...tokenParameters, password: '***' });
    expect(await update(credential)).toEqual(credential);
    const api = upstream.endpoint(() => 'It is canary-password');
    expect((await run(api.url)).output).toBe('It is ***');
    expect(formOf(provider.requests[0]!)).toEqual({ grant_type: 'password', ...tokenParameters });
    expect(provider.requests[0]!.headers.authorization).toBe(`Basic ${btoa('me:s3')}`);
    const moved = { ...credential, tokenUrl: elsewhere.origin, clientSecret: 'x' };
    expect(await refusedAt(update(moved))).toEqual(['tokenParameters.password']);
  });

  it.each([
    ['RS256', 2048],
    ['ES256', 'P-256'],
    ['ES512', 'P-521'],
  ] as const)('signs an assertion with %s', async (alg, kind) => {
    const privateKey = newPrivateKey(kind);
    const provider = upstream.endpoint(() => ({ access_token: 'the-access-token' }));
    const { credential, run } = await given({
      ...{ ...OAUTH, tokenUrl: provider.url, scopes: ['a', 'b'] },
      ...{ privateKey, keyId: 'key-1', claims: { sub: 'ada' } },
    });
    const api = upstream.endpoint(() => ({ found: privateKey }));
    const result = await run(api.url);
    expect(api.requests[0]!.headers.authorization).toBe('Bearer the-access-token');
    expect(JSON.stringify([credential, result])).not.toContain(lineOf(privateKey));

    const { assertion, ...form } = formOf(provider.requests[0]!);
    const expected = { issuer: 'me', audience: provider.url, subject: 'ada', maxTokenAge: 60 };
    const { payload, protectedHeader } = await jwtVerify(assertion!, createPublicKey(privateKey), expected);
    expect([form, provider.requests[0]!.headers.authorization]).toEqual([
      { grant_type: JWT_BEARER },
      undefined,
    ]);
    expect(protectedHeader).toEqual({ alg, typ: 'JWT', kid: 'key-1' });
    expect(payload).toMatchObject({ scope: 'a b', exp: payload.iat! + 180 });
  });

  it('masks an assertion that a refusal quotes', async () => {
    const provider = upstream.endpoint((request) => ({ error: `Bad ${formOf(request).assertion}` }));
    const { run } = await given({ ...OAUTH, tokenUrl: provider.url, privateKey: ada.privateKey });
    expect((await run(upstream.origin)).error?.message).toContain('(HTTP 200, Bad ***)');
  });
});

describe('TLS', () => {
  it("trusts a private CA or a self-signed server, and still checks the server's name", async () => {
    const alone = newIdentity('alone');
    const servers = await Promise.all(
      [host, alone, newIdentity('other', ca, 'DNS:other.example.com')].map((each) => startTlsServer(each)),
    );
    const origins = servers.map(({ origin }) => origin);
    const { tenant, run, update } = await given({ origins, tls: { ca: ca.certificate } });
    const codes = () => Promise.all(origins.map(async (url) => (await run(url)).error?.code));
    expect(await codes()).toEqual([undefined, 'network_error', 'network_error']);
    expect((await tenant.run({ url: origins[0] })).error?.code).toBe('network_error');
    await update({ tls: { ca: alone.certificate } });
    expect(await codes()).toEqual(['network_error', undefined, 'network_error']);
  });

  it("shows each credential's own certificate, and shares no connection", async () => {
    const { origin, clients } = await startTlsServer(host, ca);
    const [first, second, third] = await Promise.all(
      [ada, ben, {}].map((identity) =>
        given({ origins: [origin], tls: { ca: ca.certificate, ...identity } }),
      ),
    );
    for (const each of [first, second, third, first]) await each!.run(origin);
    await first!.update({ tls: ben });
    await first!.run(origin);
    await first!.update({ tls: { certificate: null } });
    await first!.run(origin);
    expect(clients).toEqual(['ada', 'ben', 'nobody', 'ada', 'ben', 'nobody']);
    expect(first!.credential.tls).toEqual({ ca: ca.certificate, certificate: ada.certificate });
  });

  it('uses the certificate at the token endpoint too', async () => {
    const [provider, api] = [await startTlsServer(host, ca), await startTlsServer(host, ca)];
    const { run } = await given({
      ...{ ...OAUTH, tokenUrl: provider.origin, clientSecret: '' },
      ...{ origins: [api.origin], tls: { ca: ca.certificate, ...ada } },
    });
    expect((await run(api.origin)).output).toEqual({ access_token: '***' });
    expect([provider.clients, api.clients]).toEqual([['ada'], ['ada']]);
  });

  it("takes neither the CA nor the certificate beyond the credential's origins", async () => {
    const [api, second, outside] = [
      await startTlsServer(host, ca),
      await startTlsServer(host, ca),
      await startTlsServer(host, ca),
    ];
    const { run } = await given({
      origins: [api.origin, second.origin],
      tls: { ca: ca.certificate, ...ada },
    });
    const wayBack = elsewhere.replying(302, { location: second.origin });
    const codes = [];
    for (const to of [second.origin, outside.origin, wayBack.url])
      codes.push((await run(`${api.origin}/?to=${to}`)).error?.code);
    expect(codes).toEqual([undefined, 'network_error', 'network_error']);
    expect([second.clients, outside.clients, wayBack.requests.length]).toEqual([['ada'], [], 1]);
  });

  it("uses a model's credential in the same way", async () => {
    const { origin, clients } = await startTlsServer(host, ca);
    const tls = { ca: ca.certificate, ...ada };
    const { tenant, credential } = await given({ type: 'BEARER', token: 'the-key', origins: [origin], tls });
    const { id: agentId } = await tenant.agent();
    const llm = {
      provider: 'OPENAI_COMPATIBLE',
      model: 'm',
      baseUrl: origin,
      credentialId: credential.id,
    } as const;
    await tenant.client.agents.updateSetting(agentId, { llm });
    const { id } = await tenant.client.sessions.create({ agentId });
    await tenant.http.post(`/public/v1/sessions/${id}/chat`).send({ message: 'Hello' });
    expect(clients).toContain('ada');
  });
});

describe('AWS', () => {
  /** Signs what arrived with another library, as a server would. */
  function isSigned({ method, path, headers, body }: Received, url: string): boolean {
    const names = /SignedHeaders=([^,]+)/.exec(headers.authorization!)![1]!.split(';');
    const signed = Object.fromEntries(names.map((name) => [name, headers[name]]));
    const request = {
      method,
      path: new URL(url).pathname + path,
      headers: signed,
      body,
      doNotModifyHeaders: true,
    };
    const signer = new aws4.RequestSigner({ ...request, service: 's3', region: 'eu-west-1' }, AWS);
    signer.datetime = headers['x-amz-date'] as string;
    return signer.authHeader() === headers.authorization;
  }

  it('signs each attempt and each redirect anew, and shows no secret', async () => {
    const api = upstream.endpoint(({ headers }, response) => {
      if (api.requests.length === 1) return response.writeHead(503, { 'retry-after': '1' }).end();
      if (api.requests.length === 2) return response.writeHead(307, { location: `${api.url}/moved` }).end();
      return [headers.authorization, headers['x-amz-security-token']];
    });
    const { tenant, credential, run } = await given(S3);
    const tool = { method: 'PUT' as const, body: '{"a":"ñ"}', retries: 1, arguments: [text('name')] };
    const result = await run(`${api.url}/{name}?tagging`, tool, { name: 'a b(1).txt' });
    expect(result.output).toEqual([expect.stringMatching(/eu-west-1\/s3\/.*Signature=\*\*\*$/), '***']);
    expect(api.requests.map((request) => isSigned(request, api.url))).toEqual([true, true, true]);
    const [first, second] = api.requests;
    expect(first!.path).toBe('/a%20b%281%29.txt?tagging');
    expect(first!.headers['x-amz-date']).not.toBe(second!.headers['x-amz-date']);
    expect(first!.headers['x-amz-content-sha256']).toBe(createHash('sha256').update(tool.body).digest('hex'));
    expect(JSON.stringify(credential) + (await tenant.traces(result.id))).not.toContain('canary');
  });

  it('signs nothing for another origin', async () => {
    const outside = elsewhere.endpoint();
    await (await given(S3)).run(upstream.replying(302, { location: outside.url }).url);
    expect(outside.requests[0]!.rawHeaders.join()).not.toMatch(/amz|authorization/i);
  });
});

describe('saving', () => {
  it.each<[string, Fields]>([
    ['privateKey', { ...OAUTH, privateKey: 'not a key' }],
    ['privateKey', { ...OAUTH, privateKey: newPrivateKey(1024) }],
    ['privateKey', { ...OAUTH, grantType: JWT_BEARER }],
    ['grantType', { ...OAUTH, grantType: 'password', privateKey: ada.privateKey }],
    ['claims.exp', { ...OAUTH, claims: { exp: '1' }, privateKey: ada.privateKey }],
    ['tokenParameters.grant_type', { ...OAUTH, clientSecret: '', tokenParameters: { grant_type: 'x' } }],
    [
      'tokenParameters',
      { ...OAUTH, clientSecret: '', tokenParameters: Object.fromEntries(Array(21).fill('x').entries()) },
    ],
    ['tls.ca', { tls: { ca: ca.certificate.replace(/\n.{8}/, '\n') } }],
    ['tls.certificate', { tls: { ...ada, certificate: ada.certificate + ada.privateKey } }],
    ['tls.certificate', { tls: { privateKey: ada.privateKey } }],
    ['tls.privateKey', { tls: { certificate: ada.certificate } }],
    ['tls.privateKey', { tls: { ...ada, privateKey: ben.privateKey } }],
    ['tls.rejectUnauthorized', { tls: { rejectUnauthorized: false } as object }],
    ['region', { ...S3, region: 'eu west' }],
  ])('refuses a bad %s', async (field, fields) => {
    expect(await refusedAt(given(fields))).toEqual([field]);
  });

  it('needs every secret again for a new origin, address, claim or CA', async () => {
    const { update } = await given({ ...OAUTH, privateKey: ben.privateKey, tls: ada });
    const origins = [elsewhere.origin];
    for (const change of [
      { origins },
      { tokenUrl: elsewhere.origin },
      { claims: { sub: 'boss' } },
      { tls: { ca: ca.certificate } },
    ])
      expect(await refusedAt(update(change))).toEqual(['privateKey', 'tls.privateKey']);
    const again = { privateKey: ben.privateKey, tls: { ca: ca.certificate, privateKey: ada.privateKey } };
    expect((await update(again)).tls).toEqual({ ca: ca.certificate, certificate: ada.certificate });
    expect(await refusedAt((await given(S3)).update({ origins }))).toEqual([
      'secretAccessKey',
      'sessionToken',
    ]);
  });

  it('takes a key and a certificate on the command line', async () => {
    const { apiKey, client } = await service().newTenant();
    const file = join(mkdtempSync(join(service().installation.dir, 'tls-')), 'tls.json');
    writeFileSync(file, JSON.stringify(ada));
    const flags =
      '--name Shop --type oauth2 --origins https://a.example.com --client-id me --token-url https://a.example.com/t';
    const { stderr } = await service().installation.run(
      ['credentials', 'create', ...flags.split(' '), '--private-key', ben.privateKey, '--tls', `@${file}`],
      { TOOLYARD_URL: service().url, TOOLYARD_API_KEY: apiKey },
    );
    expect(stderr).toBe('');
    expect(await client.credentials.list().all()).toMatchObject([
      { hasPrivateKey: true, tls: { certificate: ada.certificate } },
    ]);
  });
});

describe('an apply', () => {
  async function exported(fields: Fields) {
    const { tenant, credential, run } = await given(fields);
    await tenant.tool({ url: upstream.origin, credentialId: credential.id });
    const config = await tenant.client.config.get();
    const doc = config.credentials![0]!;
    const apply = async (changes: Fields) => {
      const { warnings } = await tenant.client.config.apply({
        config: { ...config, credentials: [{ ...doc, ...changes }] },
      });
      return [(await tenant.client.credentials.get(credential.id)).hasValue, warnings.join()];
    };
    return { doc, apply, run };
  }

  it('keeps nested secrets, and clears them for a new CA', async () => {
    const server = await startTlsServer(host, ca);
    const { doc, apply, run } = await exported({
      ...{
        ...OAUTH,
        tokenUrl: server.origin,
        origins: [server.origin, upstream.origin],
        privateKey: ben.privateKey,
      },
      ...{ tokenParameters: { actor_token: 'canary' }, tls: { ca: ca.certificate, ...ada } },
    });
    expect(doc).toMatchObject({
      privateKey: WITHHELD,
      tokenParameters: { actor_token: WITHHELD },
      tls: { privateKey: WITHHELD },
    });
    expect(await apply({ scopes: ['more'] })).toEqual([true, '']);
    expect([(await run(server.origin)).status, server.clients]).toEqual(['SUCCESS', ['ada', 'ada']]);
    expect(await apply({ tls: { ...doc.tls, ca: ben.certificate } })).toEqual([
      false,
      expect.stringContaining('privateKey and tls.privateKey and tokenParameters.actor_token'),
    ]);
    expect((await run(server.origin)).error?.code).toBe('missing_environment');
  });

  it.each<[string, Fields, Fields]>([
    ['another certificate', { tls: ada }, { tls: { certificate: ben.certificate } }],
    ['a new origin', { tls: ada }, { origins: ['https://new.example.com'] }],
    ['a new origin of AWS keys', S3, { origins: ['https://new.example.com'], secretAccessKey: 'new' }],
  ])('clears a secret for %s', async (_, fields, changes) => {
    expect(await (await exported(fields)).apply(changes)).toEqual([
      false,
      expect.stringContaining('is cleared'),
    ]);
  });
});
