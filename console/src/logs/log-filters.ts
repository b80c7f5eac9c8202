import type { Schemas } from '@toolyard/sdk';
import { useAgents, useTools } from '../api/catalogue';
import { useRead } from '../api/hooks';
import { byName, labelled, spelled } from '../forms/options';
import type { Filter } from '../ui/filters';
import { RUN_TRIGGERS } from './labels';
import { RUN_STATUSES } from './run-status';

const ERROR_CODES: Schemas['RunError']['code'][] = [
  'invalid_arguments',
  'missing_environment',
  'tool_unavailable',
  'repeat_limit',
  'duplicate_call',
  'egress_blocked',
  'network_error',
  'timeout',
  'http_error',
  'exception',
  'resource_limit',
  'sandbox_unavailable',
  'cancelled',
  'interrupted',
];

export function useLogFilters(): Filter[] {
  const { data: connections } = useRead(['connections'], (client) => client.connections.list().all());
  return [
    { name: 'status', label: 'Status', options: spelled(RUN_STATUSES) },
    { name: 'toolId', label: 'Tool', options: byName(useTools().data) },
    { name: 'agentId', label: 'Agent', options: byName(useAgents().data) },
    { name: 'trigger', label: 'Trigger', options: labelled(RUN_TRIGGERS) },
    { name: 'from', label: 'From', type: 'datetime-local', more: true },
    { name: 'to', label: 'Until', type: 'datetime-local', isEnd: true, more: true },
    { name: 'errorCode', label: 'Error', options: spelled(ERROR_CODES), more: true },
    {
      name: 'connectionId',
      label: 'Connection',
      options: byName(
        connections?.map(({ id, name, agentName }) => ({ id, name: `${name} on ${agentName}` })),
      ),
      more: true,
    },
    { name: 'sessionId', label: 'Session id', more: true },
  ];
}
