import { describe, expect, it } from '@jest/globals';
import type { Toolyard } from '../sdk/src/index.js';
import { ONCE, refundFixture } from './support/refunds.js';
import { useService } from './support/service.js';
import { call, text } from './support/tenant.js';
import { useUpstream } from './support/upstream.js';

const service = useService();
const upstream = useUpstream();
const given = refundFixture(service, upstream);
const approval = {};

describe('a call that needs approval', () => {
  it('waits with its request on show, and is sent as shown once approved', async () => {
    const { client, shop, execute, keyOf } = await given({ approval: { when: 'amount > `100`' } });
    expect((await execute({ orderId: 1, amount: 100 })).status).toBe('SUCCESS');
    const run = await execute({ orderId: 2, amount: '100.50' });
    expect(run).toMatchObject({ status: 'AWAITING_APPROVAL', error: null, approval: { by: 'STAFF' } });
    const waiting = await client.logs.get(run.id);
    expect(waiting).toMatchObject({ input: { orderId: 2 }, decision: null, durationMs: null });
    expect(Date.parse(waiting.approval!.expiresAt) - Date.parse(waiting.approval!.requestedAt)).toBeCloseTo(
      86_400_000,
      -5,
    );
    expect(shop.requests).toHaveLength(1);

    const ended = await (await keyOf('APPROVER')).logs.approve(run.id, { note: ' Checked ' });
    expect(ended).toMatchObject({
      status: 'SUCCESS',
      output: { ok: true },
      request: waiting.request,
      apiKeyId: waiting.apiKeyId,
      decision: {
        approved: true,
        by: 'The APPROVER',
        note: 'Checked',
        at: expect.stringMatching(/\.\d{3}Z$/),
      },
    });
    expect(shop.requests[1]!.body).toBe(waiting.request!.body);
    expect(await (await client.logs.export()).text()).toContain('The APPROVER');
  });

  it('ends unsent if rejected, cancelled or expired, and frees what it held', async () => {
    const { client, shop, tool, ask } = await given({ approval, once: ONCE, repeatLimit: 1 });
    const wait = async () => {
      const { run } = await ask();
      expect(run.status).toBe('AWAITING_APPROVAL');
      expect((await ask({ orderId: 2 })).run.error?.code).toBe('repeat_limit');
      return run.id;
    };
    expect(await client.logs.reject(await wait(), { note: 'Too much' })).toMatchObject({
      status: 'CANCELLED',
      error: { code: 'rejected', delivery: 'NOT_SENT', message: expect.stringContaining('Too much') },
      decision: { approved: false },
      request: { method: 'POST' },
      holdsKey: false,
    });
    expect(await client.logs.cancel(await wait())).toMatchObject({
      errorCode: 'cancelled',
      decision: null,
      input: { orderId: 1 },
    });
    await client.tools.update(tool.id, { approval: { expiresInSeconds: 2 } });
    const id = await wait();
    expect(await client.waitForRun(id)).toMatchObject({ status: 'CANCELLED', error: { code: 'expired' } });
    await expect(client.logs.approve(id)).rejects.toMatchObject({
      status: 409,
      details: { reason: 'expired' },
    });
    expect(shop.requests).toEqual([]);

    await client.tools.update(tool.id, { approval });
    expect((await client.logs.approve(await wait())).status).toBe('SUCCESS');
    expect((await ask({ orderId: 2 })).run.error?.code).toBe('repeat_limit');
  });

  it('takes one of many decisions, and tells the others who decided', async () => {
    const { client, shop, execute, keyOf } = await given({ approval });
    const approver = await keyOf('APPROVER');
    let approved = 0;
    for (const verbs of [
      ['approve', 'approve', 'approve'],
      ['reject', 'reject'],
      ['approve', 'reject', 'approve', 'reject'],
    ] as const) {
      const { id } = await execute();
      const results = await Promise.allSettled(verbs.map((verb) => approver.logs[verb](id)));
      const { decision } = await client.logs.get(id);
      approved += Number(decision!.approved);
      const lost = results.flatMap((result) => (result.status === 'rejected' ? result.reason : []));
      const said = `already ${decision!.approved ? 'approved' : 'rejected'} by "The APPROVER" at ${decision!.at}`;
      expect(lost).toMatchObject(
        verbs.slice(1).map(() => ({ status: 409, message: expect.stringContaining(said) })),
      );
    }
    expect(shop.requests).toHaveLength(approved);
  });

  it('is not made to wait by a test, nor if it would fail anyway', async () => {
    const { client, tool, execute } = await given({ approval });
    const { runId } = await client.tools.test(tool.id, { values: { orderId: 1 } });
    await expect(client.logs.approve(runId!)).rejects.toMatchObject({
      status: 409,
      details: { reason: 'not_waiting' },
    });
    expect((await execute({})).error?.code).toBe('invalid_arguments');
  });

  it('is refused if an approver could not see all of it', async () => {
    const { execute } = await given({ approval });
    expect((await execute({ orderId: 'x'.repeat(300_000) })).error).toMatchObject({
      code: 'resource_limit',
      delivery: 'NOT_SENT',
    });
  });

  it('is refused if masking a secret would hide another argument, but may hold secrets in their own places', async () => {
    const { client, execute } = await given({
      approval,
      body: '[{orderId}, {more}, "{pin}"]',
      arguments: [
        text('orderId'),
        { name: 'more', dataType: 'ANY', required: false },
        text('pin', { secret: true, required: false }),
      ],
    });
    const orderId = 'DE89370400440532013000';
    for (const hiding of [
      { more: { password: orderId } },
      { more: `token=${orderId}` },
      { pin: orderId },
      { pin: orderId.slice(4, 16) },
    ])
      expect((await execute({ orderId, ...hiding })).error).toMatchObject({
        code: 'invalid_arguments',
        message: expect.stringContaining('"orderId" holds'),
      });

    const secret = 'correct-horse-battery';
    const places = [
      { password: secret, authorization: `Bearer ${secret}1`, api_key: 123456789 },
      `https://me:${secret}@example.com/?token=${secret}2`,
      `{"token": "${secret}"}`,
    ];
    for (const more of places) {
      const waiting = await client.logs.get((await execute({ orderId, more, pin: 'a-long-enough-pin' })).id);
      expect(waiting).toMatchObject({ status: 'AWAITING_APPROVAL', input: { orderId } });
      expect(JSON.stringify(waiting)).not.toContain(secret);
    }
  });

  it("shows its approver the past day's identical runs", async () => {
    const { client, tool, execute, ask } = await given();
    const plain = await execute();
    await execute({ orderId: 11 });
    await client.tools.update(tool.id, { approval });
    const rejected = await client.logs.reject((await execute()).id);
    const [{ run: other }, run] = [await ask(), await execute()];
    await execute({ orderId: 2 });
    expect((await client.logs.get(run.id)).identical).toMatchObject([
      { id: other.id, status: 'AWAITING_APPROVAL' },
      { id: rejected.id, errorCode: 'rejected' },
      { id: plain.id, status: 'SUCCESS' },
    ]);
  });
});

describe('a rule', () => {
  it("on any of an agent's ways to a tool holds on all of them, and for no other agent", async () => {
    const { tenant, client, tool, agent, ask, execute } = await given();
    const skill = await client.skills.create({
      name: 's',
      tools: [{ toolId: tool.id, approval: { by: 'HOST' } }],
    });
    const { id } = await client.connections.create({
      agentId: agent.id,
      skillId: skill.id,
      access: 'BY_NAME',
    });
    expect((await ask()).run.approval?.by).toBe('HOST');
    await client.connections.update(id, { approval: { when: 'amount > `900`' } });
    expect((await ask({ orderId: 2 })).run.approval?.by).toBe('HOST');
    expect((await ask({ orderId: 3, amount: 901 })).run.approval?.by).toBe('STAFF');

    const other = await client.startSession({ agentId: (await tenant.agent([tool])).id });
    expect([(await ask({ orderId: 4 }, other)).run.status, (await execute()).status]).toEqual([
      'SUCCESS',
      'SUCCESS',
    ]);
  });

  it('that is tightened takes a waiting run from its host', async () => {
    const { client, tool, ask, keyOf, shop } = await given({ approval: { by: 'HOST' } });
    const { run } = await ask();
    await client.tools.update(tool.id, { approval: { by: 'STAFF' } });
    await expect((await keyOf('RUNNER')).logs.approve(run.id)).rejects.toMatchObject({ status: 403 });
    expect([shop.requests.length, (await client.logs.approve(run.id)).status]).toEqual([0, 'SUCCESS']);
  });

  it('reads bound arguments', async () => {
    const { tenant, client, tool } = await given({ approval: { when: 'amount > `100`' } });
    const { id: agentId } = await tenant.agent([
      { toolId: tool.id, parameters: { amount: { variable: 'due' } } },
    ]);
    const statusOf = async (due: unknown) =>
      (await call(await client.startSession({ agentId, variables: { due } }), 'refund', { orderId: 1 })).run
        .status;
    expect([await statusOf(5), await statusOf('500')]).toEqual(['SUCCESS', 'AWAITING_APPROVAL']);
  });

  it('outlasts every write that does not name it, and goes with null', async () => {
    const { client, tool, agent } = await given({ approval, once: ONCE });
    const rule = { when: null, by: 'STAFF', expiresInSeconds: 86_400 };
    const skill = await client.skills.create({
      name: 's',
      tools: [{ toolId: tool.id, approval }],
      connections: [{ agentId: agent.id, approval }],
    });
    const { id } = (await client.connections.list({ toolId: tool.id })).results[0]!;
    await client.connections.update(id, { approval });
    await client.agents.updateSetting(agent.id, { customToolIds: [tool.id] });
    const connections = [{ id: skill.agents[0]!.connectionId, agentId: agent.id }];

    expect(await client.tools.update(tool.id, { description: 'New' })).toMatchObject({
      approval: rule,
      once: { ...ONCE, windowSeconds: null },
    });
    expect(await client.connections.update(id, { access: 'BY_SEARCH' })).toMatchObject({ approval: rule });
    expect(await client.skills.update(skill.id, { tools: [{ toolId: tool.id }], connections })).toMatchObject(
      {
        tools: [{ approval: rule }],
        agents: [{ approval: rule }],
      },
    );
    expect(await client.tools.update(tool.id, { approval: null, once: null })).toMatchObject({
      approval: null,
      once: null,
    });
    expect(
      (await client.skills.update(skill.id, { tools: [{ toolId: tool.id, approval: null }] })).tools[0]!
        .approval,
    ).toBeNull();
  });

  it('is refused with its position wherever it is saved, and keeps its argument from going', async () => {
    const { client, tool, agent } = await given();
    const bad = { when: 'amount > `1` && amout > `2`' };
    const refusal = (...path: unknown[]) => ({
      status: 400,
      details: {
        issues: [{ path: [...path, 'approval', 'when'], message: expect.stringContaining('position 17') }],
      },
    });
    const { id } = (await client.connections.list()).results[0]!;
    const skill = await client.skills.create({ name: 's', tools: [{ toolId: tool.id }] });
    await expect(client.tools.update(tool.id, { approval: bad })).rejects.toMatchObject(refusal());
    await expect(client.connections.update(id, { approval: bad })).rejects.toMatchObject(refusal());
    await expect(
      client.connections.create({ agentId: agent.id, skillId: skill.id, approval: bad }),
    ).rejects.toMatchObject(refusal());
    await expect(
      client.skills.update(skill.id, { tools: [{ toolId: tool.id, approval: bad }] }),
    ).rejects.toMatchObject(refusal('tools', 0));

    await client.connections.update(id, { approval: { when: 'amount > `1`' } });
    await expect(
      client.tools.update(tool.id, { body: '[{orderId}]', arguments: [text('orderId')] }),
    ).rejects.toMatchObject({
      status: 409,
      message: expect.stringContaining('"amount" is not an argument'),
    });
  });
});

it('an approver and a host reach only the runs that they may decide', async () => {
  const { tenant, client, tool, agent, ask, execute, keyOf } = await given({
    approval: { when: 'amount > `900`' },
  });
  const plain = await execute();
  const { id: connectionId } = (await client.connections.list()).results[0]!;
  await client.connections.update(connectionId, { approval: { by: 'HOST' } });
  const other = await tenant.agent([{ toolId: tool.id, approval: { by: 'HOST' } }]);
  const runs = {
    plain,
    staff: (await ask({ orderId: 2, amount: 901 })).run,
    host: (await ask()).run,
    otherHost: (await ask({ orderId: 1 }, await client.startSession({ agentId: other.id }))).run,
  };
  const reachOf = async (reader: Toolyard) => {
    const listed = (await reader.logs.list().all()).map(({ id }) => id);
    const reached = Object.entries(runs).filter(([, { id }]) => listed.includes(id));
    for (const { id } of Object.values(runs)) {
      if (listed.includes(id)) await reader.logs.get(id);
      else
        for (const verb of ['get', 'approve', 'reject'] as const)
          await expect(reader.logs[verb](id)).rejects.toMatchObject({ status: 403 });
    }
    return reached.map(([name]) => name);
  };
  const host = await keyOf('RUNNER', agent.id);
  expect(await reachOf(await keyOf('APPROVER'))).toEqual(['staff', 'host', 'otherHost']);
  expect(await reachOf(await keyOf('RUNNER'))).toEqual(['host', 'otherHost']);
  expect(await reachOf(host)).toEqual(['host']);
  await expect(host.logs.list({ agentId: other.id })).rejects.toMatchObject({ status: 403 });
  expect((await host.logs.get(runs.host.id)).identical).toEqual([]);
  expect((await host.logs.approve(runs.host.id)).decision?.by).toBe('The RUNNER');
  expect((await client.logs.list({ approval: false })).results).toMatchObject([{ id: plain.id }]);
});
