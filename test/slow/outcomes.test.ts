import { expect, it } from '@jest/globals';
import { describeWithPython } from '../sandbox/python.js';
import { eventually } from '../support/eventually.js';
import { failWrites, mend, OUTAGE, REFUSED } from '../support/failing-writes.js';
import { useInstallations, useService } from '../support/service.js';
import { call } from '../support/tenant.js';
import { useUpstream } from '../support/upstream.js';

const install = useInstallations();
const service = useService();
const upstream = useUpstream();

/** A session with one tool, `act`, whose first request is never answered. */
async function withSilentStart(fields: object) {
  const tenant = await service().newTenant();
  const { url, requests } = upstream.endpoint(() => (requests.length > 1 ? 'answered' : undefined));
  const tool = await tenant.tool({ name: 'act', url, allowDuplicateCalls: false, ...fields });
  return {
    requests,
    session: await tenant.client.startSession({ agentId: (await tenant.agent([tool])).id }),
  };
}

it.each([
  ['GET', 'answered'],
  ['POST', 'repeat_limit'],
])('the retry of a %s whose caller hung up gets: %s', async (method, expected) => {
  const { requests, session } = await withSilentStart({ method, repeatLimit: 1, timeoutMs: 5000 });
  const caller = new AbortController();
  const abandoned = session
    .run([{ function: { name: 'act' } }], { signal: caller.signal })
    .catch(() => undefined);
  await eventually(() => expect(requests).toHaveLength(1));
  caller.abort();
  await abandoned;

  const { run } = await call(session, 'act');
  expect(run.error?.code ?? run.output).toBe(expected);
  expect((await call(session, 'act')).run.error?.code).toBe('repeat_limit');
});

it.each([
  ['GET', ['timeout', 'SUCCESS', 'duplicate_call']],
  ['POST', ['timeout', 'duplicate_call', 'duplicate_call']],
])('a %s that timed out, and is called twice more, gives %j', async (method, expected) => {
  const { session } = await withSilentStart({ method, timeoutMs: 1500 });
  const runs = [await call(session, 'act'), await call(session, 'act'), await call(session, 'act')];
  expect(runs.map(({ run }) => run.error?.code ?? run.status)).toEqual(expected);
});

it.each([undefined, 'batch'])(
  'a batch of reads whose caller left after the first can be sent again, with the key %s',
  async (key) => {
    const tenant = await service().newTenant();
    const held = upstream.holding();
    const quick = await tenant.tool({
      name: 'quick',
      url: upstream.endpoint().url,
      allowDuplicateCalls: false,
    });
    const { id: agentId } = await tenant.agent([quick, await tenant.tool({ name: 'slow', url: held.url })]);
    const session = await tenant.client.startSession({ agentId });
    const send = (signal?: AbortSignal) =>
      session.run([{ function: { name: 'quick' } }, { function: { name: 'slow' } }], {
        signal,
        idempotencyKey: key,
      });
    const expectLogged = (status: 'SUCCESS' | 'CANCELLED') =>
      eventually(async () => expect((await tenant.client.logs.list({ status })).results).toHaveLength(1));

    const caller = new AbortController();
    send(caller.signal).catch(() => undefined);
    await expectLogged('SUCCESS');
    caller.abort();
    await expectLogged('CANCELLED');
    held.release();
    expect((await eventually(send)).runs.map(({ status }) => status)).toEqual(['SUCCESS', 'SUCCESS']);
  },
);

it('a call whose start could not be logged gets its row later, and uses up nothing', async () => {
  const installation = await install();
  await failWrites(installation, OUTAGE, { runs: 'true' });
  const tenant = await (await installation.start()).newTenant();
  const tool = await tenant.tool({
    name: 'act',
    method: 'POST',
    url: upstream.endpoint().url,
    repeatLimit: 1,
  });
  const session = await tenant.client.startSession({ agentId: (await tenant.agent([tool])).id });
  await expect(call(session, 'act')).rejects.toMatchObject({ status: 503, details: { reason: 'not_sent' } });
  await mend(tenant);

  expect((await call(session, 'act')).run.status).toBe('SUCCESS');
  await eventually(async () =>
    expect((await tenant.client.logs.list({ errorCode: 'interrupted' })).results).toHaveLength(1),
  );
  expect((await call(session, 'act')).run.error?.code).toBe('repeat_limit');
});

it('change_state whose commit ends in an outage has an unknown outcome, and is not offered for a retry', async () => {
  const installation = await install();
  await failWrites(installation, OUTAGE, {});
  await installation.sql(
    'CREATE CONSTRAINT TRIGGER fail AFTER UPDATE OF state ON sessions INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION fail()',
  );
  const tenant = await (await installation.start()).newTenant();
  const workflow = {
    initialState: 'a',
    states: ['a', 'b'],
    transitions: [{ name: 'go', from: 'a', to: 'b' }],
  };
  const { id: agentId } = await tenant.agent([{ builtIn: 'change_state' }], { workflow });
  const { run } = await call(await tenant.client.startSession({ agentId }), 'change_state', {
    transition: 'go',
  });
  expect(run.error).toMatchObject({ code: 'interrupted', delivery: 'UNKNOWN' });
});

describeWithPython("a session's dicts, when a call's commit must be tried again,", () => {
  async function afterFailedCommit(code: string) {
    const installation = await install();
    await failWrites(installation, code, { runs: `NEW.tool_name = 'early' AND NEW.status = 'SUCCESS'` });
    const tenant = await (await installation.start()).newTenant();
    const content = ['early', 'late', 'read']
      .map(
        (name) =>
          `def ${name}(heap):\n    heap["${name}"] = 1\n    heap["by"] = heap.get("by", "") + "${name} "\n    return heap\n`,
      )
      .join('');
    const functions = [{ function: 'early' }, { function: 'late' }, { function: 'read' }];
    const { tools } = await tenant.client.modules.create({
      name: 'm',
      files: [{ name: 'm.py', content }],
      tools: functions,
    });
    const session = await tenant.client.startSession({ agentId: (await tenant.agent(tools)).id });
    const { run } = await call(session, 'early');
    const readOnceLogged = async () => {
      await eventually(async () => expect((await tenant.client.logs.get(run.id)).status).toBe('SUCCESS'));
      return (await call(session, 'read')).run.output;
    };
    return { tenant, session, readOnceLogged };
  }

  it('keep both changes through an outage', async () => {
    const { tenant, session, readOnceLogged } = await afterFailedCommit(OUTAGE);
    const late = call(session, 'late');
    await eventually(async () => expect((await tenant.client.logs.list()).results).toHaveLength(2));
    await mend(tenant);
    await late;
    expect(await readOnceLogged()).toEqual({ early: 1, late: 1, read: 1, by: 'early late read ' });
  });

  it('keep both changes if a later call could not wait, and its value where both set one key', async () => {
    const { tenant, session, readOnceLogged } = await afterFailedCommit(REFUSED);
    await call(session, 'late');
    await mend(tenant);
    expect(await readOnceLogged()).toEqual({ early: 1, late: 1, read: 1, by: 'late read ' });
  });
});
