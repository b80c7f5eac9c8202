import { expect, it } from '@jest/globals';
import { eventually } from './support/eventually.js';
import { refundAt, refundFixture } from './support/refunds.js';
import { useService } from './support/service.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();
const given = refundFixture(service, upstream);
const later = { arguments: { orderId: 1 }, async: true };

it('answers 202 before the call has ended, once for an idempotency key, and a reader can wait for the end', async () => {
  const held = upstream.holding();
  const { tenant, client, tool } = await given(refundAt(held.url));
  const send = () =>
    tenant.http.post(`/public/v1/tools/${tool.id}/execute`).set('idempotency-key', 'k').send(later);
  const [first, replay] = [await send(), await send()];
  expect(first).toMatchObject({ status: 202, body: { status: 'QUEUED' } });
  expect([replay.status, replay.body]).toEqual([202, first.body]);

  const { id } = first.body;
  await eventually(() => expect(held.requests).toHaveLength(1));
  const ended = client.waitForRun(id);
  expect((await client.logs.get(id, { wait: 1 })).status).toBe('RUNNING');
  await expect(client.waitForRun(id, { signal: AbortSignal.timeout(100) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
  held.release();
  expect(await ended).toMatchObject({ status: 'SUCCESS', input: { orderId: 1 }, output: { ok: true } });
  expect(held.requests).toHaveLength(1);
});

it('logs wrong arguments as its outcome, and waits for approval like any call', async () => {
  const { client, tool } = await given({ approval: {} });
  const wrong = await client.tools.execute(tool.id, { async: true });
  expect((await client.waitForRun(wrong.id)).errorCode).toBe('invalid_arguments');

  const { id } = await client.tools.execute(tool.id, later);
  await eventually(async () => expect((await client.logs.get(id)).status).toBe('AWAITING_APPROVAL'));
  expect((await client.logs.approve(id)).status).toBe('SUCCESS');
});

it('can be started, decided and waited for from the command line', async () => {
  const { tenant, client, tool } = await given({ approval: {} });
  const environment = { TOOLYARD_URL: service().url, TOOLYARD_API_KEY: tenant.apiKey };
  const toolyard = async (...words: string[]) => {
    const { code, stdout } = await service().installation.run(words, environment);
    return { code, ...JSON.parse(stdout) };
  };
  for (const [verb, code, status] of [
    ['approve', 0, 'SUCCESS'],
    ['reject', 1, 'CANCELLED'],
  ] as const) {
    const { id } = await toolyard(
      'tools',
      'execute',
      `${tool.id}`,
      '--arguments',
      '{"orderId": 1}',
      '--async',
    );
    const waited = toolyard('logs', 'wait', id);
    await eventually(async () => expect((await client.logs.get(id)).status).toBe('AWAITING_APPROVAL'));
    await toolyard('logs', verb, id, '--note', 'Seen');
    expect(await waited).toMatchObject({ code, status, decision: { note: 'Seen' } });
  }
});
