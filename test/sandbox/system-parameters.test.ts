import { expect, it } from '@jest/globals';
import { SYSTEM_PARAMETERS, systemValuesFor, type SystemValues } from '../../src/platform/sandbox/index.js';
import { TENANT, TestSandbox, toFiles } from './harness.js';
import { describeWithPython } from './python.js';

const VALUES = {
  called_by_agent: true,
  heap: { h: 1 },
  durable_storage: { d: 1 },
  continuous_heap: { c: 1 },
  scratchpad: { s: 1 },
  system_parameters: { tenant_id: 1, agent_id: 2, session_id: 'ses_1', variables: { v: 1 } },
  conversation_memory: { turns: ['hi'], records: ['run'] },
  chat_history: ['hi'],
  flags_config: { is_first_turn: true, flags: { vip: true } },
  turn_kind: 'proactive',
  flow_config: { states: [] },
  statemachine: { state: 'start' },
  env_parameters: { KEY: 'k' },
  data_model: { m: 1 },
  agent_config: { language: 'en' },
  agent_name: 'Ada',
  available_skills_dict: { find: {} },
  automatic_operation: false,
  tool_call_id: 'call_1',
} satisfies Required<SystemValues>;

const ALWAYS = {
  heap: VALUES.heap,
  __global_heap: VALUES.heap,
  durable_storage: VALUES.durable_storage,
  __global_continuous_heap: VALUES.continuous_heap,
  system_parameters: VALUES.system_parameters,
  __sys_parameters: VALUES.system_parameters,
  conversation_memory: VALUES.conversation_memory,
  __chat_history: ['hi'],
  flags_config: VALUES.flags_config,
  turn_kind: 'proactive',
  flow_config: VALUES.flow_config,
  __flow_config: VALUES.flow_config,
  __statemachine: VALUES.statemachine,
  __env_parameters: { KEY: 'k' },
  __data_model: VALUES.data_model,
  tools_vdb: null,
  knowledge_vdb: null,
  _invocation_context: null,
};

const AGENT = {
  stack: [],
  agent_config: VALUES.agent_config,
  agent_name: 'Ada',
  environment_json: '{"KEY": "k"}',
  available_skills_dict: VALUES.available_skills_dict,
  scratchpad: VALUES.scratchpad,
  automatic_operation: false,
  tool_call_id: 'call_1',
  tool_call_type: 'function',
};

const NAMES = Object.keys({ ...ALWAYS, ...AGENT });
const CODE = [
  ...NAMES.map((name) => `def get_${name}(${name}): return ${name}`),
  `def f(${NAMES.join(', ')}): return locals()`,
  `def through_ctx(ctx): return {name: getattr(ctx, name) for name in ${JSON.stringify([...NAMES, 'session_id'])}}`,
].join('\n');

describeWithPython('system parameters', () => {
  const sandbox = new TestSandbox();
  const only = (name: string) =>
    Object.fromEntries([...systemValuesFor([name])].map((key) => [key, VALUES[key]]));

  it.each(Object.entries({ ...ALWAYS, ...AGENT }))(
    'fills %s from the values it names',
    async (name, value) => {
      const call = { function: `get_${name}`, system: only(name), arguments: { [name]: 'from the model' } };
      expect(await sandbox.output(CODE, call)).toEqual(value);
    },
  );

  it('offers them all on ctx', async () => {
    const output = await sandbox.output(CODE, { function: 'through_ctx', system: only('ctx') });
    expect(output).toEqual({ ...ALWAYS, ...AGENT, session_id: 'ses_1' });
  });

  it("withholds the agent's values when an event called", async () => {
    const withheld = Object.fromEntries(Object.keys(AGENT).map((name) => [name, null]));
    const output = await sandbox.output(CODE, { system: { ...VALUES, called_by_agent: false } });
    expect(output).toEqual({ ...ALWAYS, ...withheld, environment_json: '{}' });
  });

  it('holds empty values outside a session', async () => {
    const code = `
      def f(ctx, heap, conversation_memory, __statemachine, *args, **kwargs):
          return [ctx.session_id, heap, conversation_memory.turns, __statemachine, args, kwargs]`;
    expect(await sandbox.output(code, { arguments: { extra: 1 } })).toEqual([null, {}, [], null, [], {}]);
  });

  it('returns the changed dicts, the events and the stack', async () => {
    const code = `
      def f(ctx, heap, __global_heap, durable_storage, __event_manager, stack):
          heap["a"] = 1; __global_heap["b"] = {2}; ctx.heap["c"] = 3
          ctx.scratchpad["s"] = True
          __event_manager.emit("booked", {"id": 7}); ctx.event_manager.emit("done")
          stack.append("next")`;
    const result = await sandbox.run(code, { system: VALUES });
    expect(result.ok && [result.changed, result.events, result.stack]).toEqual([
      { heap: { h: 1, a: 1, b: [2], c: 3 }, scratchpad: { s: true } },
      [
        { name: 'booked', data: { id: 7 } },
        { name: 'done', data: null },
      ],
      ['next'],
    ]);
  });

  it('drops the changes of a failed call', async () => {
    const code = 'def f(heap, fail):\n  heap["n"] = heap.get("n", 0) + 1\n  assert not fail';
    expect(await sandbox.run(code, { arguments: { fail: true } })).not.toHaveProperty('changed');
    expect(await sandbox.run(code, { arguments: { fail: false } })).toMatchObject({
      changed: { heap: { n: 1 } },
    });
  });

  it('has the same names in the service, the worker and the analysis', async () => {
    const names = [...SYSTEM_PARAMETERS.keys()];
    const code =
      'import sys\ndef f(): return set(sys.modules["toolyard_worker.system_parameters"].SYSTEM_PARAMETERS)';
    expect(await sandbox.output(code)).toEqual(names.toSorted());
    const { functions } = await sandbox.analyze(TENANT, {
      files: toFiles(`def f(${names.join()}, q, *a, **k): ...`),
    });
    const hidden = functions[0]?.parameters.filter(({ system }) => system).map(({ name }) => name);
    expect(hidden).toEqual([...names, '*args', '**kwargs']);
  });
});
