import { expect, it } from '@jest/globals';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Schemas, Toolyard } from '../../sdk/src/index.js';
import { eventually } from '../support/eventually.js';
import { seeded } from '../support/seeded.js';
import { POSTGRES, useInstallations } from '../support/service.js';
import { text } from '../support/tenant.js';
import { useUpstream } from '../support/upstream.js';

const install = useInstallations();
const upstream = useUpstream();
const workflow = { initialState: 'a', states: ['a', 'b'], transitions: [{ name: 'go', from: 'a', to: 'b' }] };
const ON_GO = { type: 'ON_TRANSITION', transition: 'go' } as const;

const logOf = async (client: Toolyard, filter = {}) =>
  (await client.logs.list({ limit: 1000, ...filter }).all()).reverse();

it('through many kills, every run of an event has a row, and is sent once at most and in its turn', async () => {
  const [KILLS, HOSTS] = [10, 6];
  const NAMES = ['started', 'exited', 'during', 'entered'];
  const random = seeded(12);
  const installation = await install();
  const services = [await installation.start(), ...(POSTGRES ? [await installation.start()] : [])];
  const tenant = await services[0]!.newTenant();
  const { url, requests } = upstream.endpoint(() => sleep(random(40), { ok: true }));
  const triggers = [
    { type: 'ON_EVENT', event: 'SESSION_START' },
    { type: 'IN_STATE', when: 'STATE_EXITED' },
    ON_GO,
    { type: 'IN_STATE', when: 'STATE_ENTERED', states: ['b'] },
  ] satisfies Schemas['Trigger'][];
  const connections = [];
  for (const [index, name] of NAMES.entries()) {
    const method = name === 'during' ? 'GET' : 'POST';
    const tool = await tenant.tool({ name, method, url: `${url}/{who}/${name}`, arguments: [text('who')] });
    connections.push({ toolId: tool.id, trigger: triggers[index], parameters: { who: { variable: 'who' } } });
  }
  const { id: agentId } = await tenant.agent(connections, { workflow });

  let [count, isStopped, isRestarting] = [0, false, false];
  const hosts = Array.from({ length: HOSTS }, async (_, host) => {
    while (!isStopped) {
      const client = services[host % services.length]!.client(tenant.apiKey);
      await client
        .startSession({ agentId, variables: { who: `${count++}` } })
        .then((session) => session.transition('go'))
        .catch(() => undefined);
      // A full load would take the cores from the replica that is starting.
      await sleep(isRestarting ? 1000 : 100);
    }
  });
  for (let kill = 0; kill < KILLS; kill++) {
    const after = requests.length + 8 + random(30);
    await eventually(() => expect(requests.length).toBeGreaterThan(after));
    await sleep(random(50));
    const victim = random(services.length);
    await services[victim]!.stop('SIGKILL');
    isRestarting = true;
    services[victim] = await installation.start();
    isRestarting = false;
  }
  isStopped = true;
  await Promise.all(hosts);

  const client = services[0]!.client(tenant.apiKey);
  await eventually(async () => {
    for (const status of ['QUEUED', 'RUNNING']) expect(await logOf(client, { status })).toEqual([]);
  });
  const log = await logOf(client);
  let [sentInAll, takenOver] = [0, 0];
  for (const { id } of await client.sessions.list({ limit: 1000 }).all()) {
    const { state, variables } = await client.sessions.get(id);
    const runs = log.filter(({ sessionId }) => sessionId === id);
    const sent = requests.flatMap(({ path }) =>
      path.split('/')[1] === variables.who ? path.split('/')[2]! : [],
    );
    expect(runs.map(({ toolName }) => toolName)).toEqual(state === 'b' ? NAMES : ['started']);
    // A run that was cut off may or may not have reached the other side. Every other one has.
    expect(sent).toEqual(
      runs.flatMap(({ toolName, status }) =>
        status === 'SUCCESS' || sent.includes(toolName) ? toolName : [],
      ),
    );
    expect(
      runs.filter(({ status, errorCode }) => status !== 'SUCCESS' && errorCode !== 'interrupted'),
    ).toEqual([]);
    sentInAll += sent.length;
    takenOver += Number(
      runs.some(({ status }, index) => status === 'SUCCESS' && runs[index - 1]?.errorCode === 'interrupted'),
    );
  }
  expect(sentInAll).toBe(requests.length);
  expect(takenOver).toBeGreaterThan(0);
}, 300_000);
