import { useAgents, useTools } from '../api/catalogue';
import { useRead } from '../api/hooks';
import { describeTrigger } from '../connections/triggers';
import { byName, labelled, spelled } from '../forms/options';
import type { Filter } from '../ui/filters';
import { RUN_ERRORS, RUN_TRIGGERS } from './labels';
import { RUN_STATUSES } from './run-status';

export function useLogFilters(): Filter[] {
  const { data: connections } = useRead(['connections'], (client) => client.connections.list().all());
  return [
    { name: 'status', label: 'Status', options: spelled(RUN_STATUSES) },
    { name: 'toolId', label: 'Tool', options: byName(useTools().data) },
    { name: 'agentId', label: 'Agent', options: byName(useAgents().data) },
    { name: 'trigger', label: 'Trigger', options: labelled(RUN_TRIGGERS) },
    { name: 'from', label: 'Started from', type: 'datetime-local', more: true },
    { name: 'to', label: 'Started until', type: 'datetime-local', isEnd: true, more: true },
    { name: 'errorCode', label: 'Kind of error', options: labelled(RUN_ERRORS), more: true },
    {
      name: 'connectionId',
      label: 'Connection',
      options: byName(
        connections?.map(({ id, name, agentName, trigger }) => ({
          id,
          name: `${name} on ${agentName}: ${trigger ? describeTrigger(trigger) : 'Skill'}`,
        })),
      ),
      more: true,
    },
    { name: 'userId', label: 'User id', more: true },
    { name: 'sessionId', label: 'Session id', hint: 'ses_…', more: true },
    { name: 'parentRunId', label: 'Made by run', hint: 'run_…', more: true },
  ];
}
