import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { once } from 'node:events';
import { createServer, request, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { useService } from '../support/service.js';
import { useUpstream } from '../support/upstream.js';
import { download, nodeBin, run } from './tools.js';

const TOOLS = [
  'tools-list',
  'tools-call-simple-text',
  'tools-call-image',
  'tools-call-audio',
  'tools-call-embedded-resource',
  'tools-call-error',
];
const BOTH = [...TOOLS, 'server-sse-multiple-streams', 'dns-rebinding-protection'];
const SUITES: [version: string, revision: string, scenarios: string[]][] = [
  ['0.1.16', '2025-11-25', [...BOTH, 'server-initialize', 'ping']],
  ['0.2.0-alpha.11', '2025-11-25', ['server-session-lifecycle']],
  ['0.2.0-alpha.11', '2026-07-28', [...BOTH, 'server-stateless', 'caching', 'http-header-validation']],
];

// Checks that need prompts, resources, or a tool that asks the client for something.
const NOT_APPLICABLE: Record<string, string[]> = {
  'server-stateless': [
    'sep-2575-server-rejects-undeclared-capability',
    'sep-2575-missing-capability-http-400',
    'sep-2575-http-server-no-independent-requests-on-stream',
    'sep-2575-server-no-log-without-loglevel',
  ],
  caching: ['prompts', 'resources', 'resources-templates'].map(
    (kind) => `sep-2549-${kind}-list-caching-hints`,
  ),
};

const service = useService();
const upstream = useUpstream();
let proxy: Server;
let url: string;

beforeAll(async () => {
  const tenant = await service().newTenant();
  const replies = {
    test_simple_text: [200, 'text/plain', 'This is a simple text response for testing.'],
    test_image_content: [200, 'image/png', 'png'],
    test_audio_content: [200, 'audio/wav', 'wav'],
    test_embedded_resource: [200, 'application/pdf', 'pdf'],
    test_error_handling: [500, 'text/plain', 'This tool intentionally returns an error for testing'],
  } as const;
  const tools = [];
  for (const [name, [status, type, body]] of Object.entries(replies)) {
    tools.push(
      await tenant.tool({ name, url: upstream.replying(status, { 'content-type': type }, body).url }),
    );
  }
  const path = `/public/v1/agents/${(await tenant.agent(tools)).id}/mcp`;

  // The suite cannot send a key, so this adds one and passes all else on.
  proxy = createServer((incoming, response) => {
    const headers = [...incoming.rawHeaders, 'authorization', `Bearer ${tenant.apiKey}`];
    incoming.pipe(
      request(service().url + path, { method: incoming.method, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
      ),
    );
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/mcp`;
});
afterAll(() => proxy.close().closeAllConnections());

describe.each(SUITES)('the official suite %s, for %s', (version, revision, scenarios) => {
  let command: string[];
  beforeAll(async () => {
    const modules = await download(`conformance-${version}`, `@modelcontextprotocol/conformance@${version}`);
    command = [
      join(await nodeBin(24), 'node'),
      join(modules, '@modelcontextprotocol/conformance/dist/index.js'),
    ];
  });

  it.each(scenarios)('passes %s', async (scenario) => {
    const args = [command[1]!, 'server', '--url', url, '--scenario', scenario, '--spec-version', revision];
    const output = await run(service().installation.dir, command[0]!, args).catch(
      (error: Error) => error.message,
    );
    expect(output).toMatch(/Passed: [1-9]\d*\/\d+/);
    const failed = [...output.matchAll(/\[(\S+) *\] \S*FAILURE/g)].map(([, check]) => check);
    expect(failed).toEqual(NOT_APPLICABLE[scenario] ?? []);
  });
});
