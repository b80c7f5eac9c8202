import { beforeAll, expect, it } from '@jest/globals';
import fc from 'fast-check';
import type { Schemas } from '../../sdk/src/index.js';
import { echo } from '../support/echo.js';
import { useOwnService } from '../support/service.js';
import { call, type Tenant, text } from '../support/tenant.js';
import { type Endpoint, useUpstream } from '../support/upstream.js';

const service = useOwnService({ TOOLYARD_LOG_LEVEL: 'debug' });
const upstream = useUpstream();
const SEED = process.env.FUZZ_SECONDS ? undefined : 20_300_131;

interface Place {
  /** The template, with `value` in the place that `name` names. */
  build(name: string, value: string, url: string): Partial<Schemas['CreateTool']>;
  /** Writes text as it must be typed there. */
  type?(text: string): string;
  /** The place is secret whatever its name. */
  isSignIn?: boolean;
  /** Those that a template allows there, where that is not all. */
  sources?: (typeof SOURCES)[number][];
}

const typed = (type: string) => [{ key: 'Content-Type', value: type }];
const inJson = (value: string) => JSON.stringify(value).slice(1, -1);
const inXml = (value: string) => value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
const inUrl = (value: string) => encodeURIComponent(value).replaceAll("'", '%27');
const header = (key: string, value: string) => ({ headers: [{ key, value }] });

const NO_ARGUMENTS: Place['sources'] = ['tool', 'agent', 'session', 'typed'];

const PLACES: Record<string, Place> = {
  bearer: { build: (_, value) => header('Authorization', `Bearer ${value}`), isSignIn: true },
  cookie: { build: (_, value) => header('Cookie', `lang=en; session=${value}`), isSignIn: true },
  userInfo: {
    build: (_, value, url) => ({ url: url.replace('//', `//bob:${value}@`) }),
    type: inUrl,
    isSignIn: true,
    sources: NO_ARGUMENTS,
  },
  userName: {
    build: (_, value, url) => ({ url: url.replace('//', `//${value}:X@`) }),
    type: inUrl,
    isSignIn: true,
    sources: NO_ARGUMENTS,
  },
  header: { build: (name, value) => header(`X-${name}`, value) },
  url: { build: (name, value, url) => ({ url: `${url}/?a=1&${name}=${value}&b=2` }), type: inUrl },
  query: { build: (key, value) => ({ queryParams: [{ key, value }] }) },
  form: { build: (key, value) => ({ form: [{ key, value }] }) },
  multipart: { build: (key, value) => ({ headers: typed('multipart/form-data'), form: [{ key, value }] }) },
  formBody: {
    build: (name, value) => ({
      headers: typed('application/x-www-form-urlencoded'),
      body: `a=1&${name}=${value}`,
    }),
    type: inUrl,
  },
  json: { build: (name, value) => ({ body: `{"${name}":"${value}"}` }), type: inJson },
  deepJson: { build: (name, value) => ({ body: `{"a": [{"b": {"${name}": "${value}"}}]}` }), type: inJson },
  jsonLines: {
    build: (name, value) => ({
      headers: typed('application/x-ndjson'),
      body: `{"a":1}\n{"${name}":"${value}"}`,
    }),
    type: inJson,
  },
  xml: {
    build: (name, value) => ({ headers: typed('text/xml'), body: `<a><${name}>${value}</${name}></a>` }),
    type: inXml,
  },
  attribute: {
    build: (name, value) => ({ headers: typed('text/xml'), body: `<a ${name}="${value}"/>` }),
    type: inXml,
  },
};
const SOURCES = ['tool', 'agent', 'session', 'argument', 'default', 'parameter', 'typed'] as const;

let tenant: Tenant;
let viewerKey: string;
let servers: Endpoint[];
beforeAll(async () => {
  tenant = await service().newTenant();
  viewerKey = (await tenant.client.apiKeys.create({ name: 'Viewer', role: 'VIEWER' })).key;
  servers = [echo(upstream, 200), echo(upstream, 401)];
});

/** Has a model send the value from that source through that place, and gathers all that anyone can then see. */
async function send(
  place: Place,
  source: (typeof SOURCES)[number],
  name: string,
  value: string,
  server: Endpoint,
) {
  const isVariable = ['tool', 'agent', 'session'].includes(source);
  const tool = await tenant.tool({
    method: 'POST',
    url: server.url,
    ...place.build(name, source === 'typed' ? (place.type?.(value) ?? value) : '{V}', server.url),
    environment: isVariable
      ? [source === 'tool' ? { name: 'V', value } : { name: 'V', source: 'AGENT' }]
      : [],
    arguments:
      isVariable || source === 'typed'
        ? []
        : [text('V', source === 'default' ? { defaultValue: value } : {})],
  });
  const agent = await tenant.agent(
    [{ toolId: tool.id, parameters: source === 'parameter' ? { V: { value } } : {} }],
    {
      environment: source === 'agent' ? [{ name: 'V', value }] : [],
    },
  );
  const session = await tenant.client.startSession({
    agentId: agent.id,
    environment: source === 'session' ? { V: value } : {},
  });
  const { text: toModel, run } = await call(
    session,
    tool.callName!,
    source === 'argument' ? { V: value } : {},
  );
  expect(run.httpStatus).not.toBeNull();

  const paths = [`tools/${tool.id}`, `agents/${agent.id}`, `connections?agentId=${agent.id}`];
  const read = async (path: string) =>
    (await service().http(viewerKey).get(`/public/v1/${path}`).expect(200)).text;
  return {
    model: toModel + JSON.stringify(await session.tools()),
    result: JSON.stringify(run),
    log: await read(`logs/${run.id}`),
    export: await read(`logs/export?toolId=${tool.id}`),
    catalogue: (await Promise.all(paths.map(read))).join(),
  };
}

// No encoding changes the letters, so finding them finds the secret in any form but base64.
const letters = (length: number) => fc.stringMatching(new RegExp(`^[G-Z][g-z]{${length - 3}}[G-Z]{2}$`));
const odd = fc.string({ unit: fc.constantFrom(...'/+= "\'\\<>&%#?@:,é東😀'), minLength: 1, maxLength: 4 });
const values = fc.oneof(
  letters(5).map((mark) => ({ mark, value: mark })),
  fc.tuple(letters(5), odd).map(([mark, more]) => ({ mark, value: `${mark}${[...more][0]}7` })),
  fc.tuple(letters(12), odd).map(([mark, more]) => ({ mark, value: `9${more}${mark}` })),
);
const secretNames = fc.constantFrom(
  'password',
  'client_secret',
  'accessToken',
  'api_key',
  'PWD',
  'github_pat',
);
const ordinaryNames = fc.constantFrom('region', 'author', 'next_page_token', 'sort_key', 'passenger', 'path');
const each = (places: [string, Place][]) =>
  places.flatMap(([name, place]) =>
    (place.sources ?? SOURCES).map((source) => [name, source, place] as const),
  );

it.each(each(Object.entries(PLACES)))(
  'a secret in the place %s, from the source %s, is seen by nobody',
  (placeName, source, place) =>
    fc.assert(
      fc.asyncProperty(secretNames, values, fc.nat(1), async (name, { mark, value }, answer) => {
        // A colon would end the user name.
        fc.pre(placeName !== 'userName' || !value.includes(':'));
        const server = servers[answer]!;
        const seen = { ...(await send(place, source, name, value, server)), server: service().output };
        const sent = server.requests.at(-1)!;
        const basic = /^Basic (.*)/.exec(sent.headers.authorization ?? '')?.[1];
        expect(JSON.stringify(sent) + Buffer.from(basic ?? '', 'base64')).toContain(mark);
        for (const [where, shown] of Object.entries(seen)) {
          const leak = [mark, basic ?? mark].find((form) => shown.includes(form));
          expect([where, leak && shown.slice(Math.max(0, shown.indexOf(leak) - 40)).slice(0, 100)]).toEqual([
            where,
            undefined,
          ]);
        }
      }),
      {
        seed: SEED && SEED + Object.keys(PLACES).indexOf(placeName) * 7 + SOURCES.indexOf(source),
        numRuns: 2,
        endOnFailure: true,
      },
    ),
);

it('an ordinary value is masked nowhere', () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...each(Object.entries(PLACES).filter(([, { isSignIn }]) => !isSignIn))),
      ordinaryNames,
      values,
      async ([, source, place], name, { mark, value }) => {
        const { catalogue, ...seen } = await send(place, source, name, value, servers[0]!);
        for (const shown of Object.values(seen)) expect(shown).toContain(mark);
        expect(Object.values(seen).join() + catalogue).not.toContain('***');
        if (source !== 'session' && source !== 'argument') expect(catalogue).toContain(mark);
      },
    ),
    { seed: SEED, numRuns: 40, endOnFailure: true },
  ));
