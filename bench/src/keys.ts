import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { defineContact, report, send } from './measure.js';
import { type Rig, sql } from './rig.js';

const CALLERS = 16;
const SIZE = `
  SELECT sum(pg_total_relation_size(oid))::float8 AS bytes FROM pg_class
  WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace`;

/** What an `Idempotency-Key` adds to the space that a call takes, dead rows and indexes included. */
export async function keys(rig: Rig): Promise<void> {
  for (const [bytes, calls] of [
    [40, 20_000],
    [20_000, 2000],
  ] as const) {
    const server = createServer((_, response) => {
      const note = randomBytes(bytes / 2).toString('hex');
      response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ name: 'Ada Lovelace', note }));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const upstream = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const [plain, keyed] = [
      await bytesPerCall(rig, upstream, calls, false),
      await bytesPerCall(rig, upstream, calls, true),
    ];
    server.close().closeAllConnections();
    report(
      `Stored for a call with an \`Idempotency-Key\` against one without, for a result of ${bytes.toLocaleString('en')} bytes`,
      'under 2×',
      `${(keyed / plain).toFixed(2)}× (${keyed.toLocaleString('en')} against ${plain.toLocaleString('en')} bytes)`,
      keyed < 2 * plain,
    );
  }
}

async function bytesPerCall(rig: Rig, upstream: string, calls: number, hasKey: boolean): Promise<number> {
  const service = await rig.startToolyard('postgres');
  const target = await defineContact(service, upstream);
  // The SDK sends a new key with every call.
  const { client } = service;
  const call = (): Promise<unknown> =>
    hasKey ? client.tools.execute(target.toolId, target.body) : send(target);
  const size = async (): Promise<number> =>
    (await sql<{ bytes: number }>(service.databaseUrl, SIZE))[0]?.bytes as number;
  const before = await size();
  await Promise.all(
    Array.from({ length: CALLERS }, async () => {
      for (let made = 0; made < calls / CALLERS; made++) await call();
    }),
  );
  return Math.round(((await size()) - before) / calls);
}
