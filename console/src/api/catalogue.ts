// The reads that several pages and pickers share.
import type { Schemas } from '@toolyard/sdk';
import { type Read, useRead } from './hooks';
import { pollingOf } from '../logs/run-status';

export const useTools = (): Read<Schemas['Tool'][]> =>
  useRead(['tools'], (client) => client.tools.list().all());
export const useTags = (): Read<Schemas['Tag'][]> => useRead(['tags'], (client) => client.tags.list().all());
export const useAgents = (): Read<Schemas['Agent'][]> =>
  useRead(['agents'], (client) => client.agents.list().all());
export const useSkills = (): Read<Schemas['Skill'][]> =>
  useRead(['skills'], (client) => client.skills.list().all());
export const useBuiltIns = (): Read<Schemas['BuiltIn'][]> =>
  useRead(['built-ins'], (client) => client.builtIns.list().all());
export const useCredentials = (): Read<Schemas['Credential'][]> =>
  useRead(['credentials'], (client) => client.credentials.list().all());

export const useModules = (): Read<Schemas['ModuleSummary'][]> =>
  useRead(['modules'], (client) => client.modules.list().all(), {
    refetchInterval: ({ state }) =>
      state.data?.some(({ build }) => build.status === 'INSTALLING') ? 1500 : false,
  });

export const useModule = (id: number): Read<Schemas['Module']> =>
  useRead(['module', id], (client) => client.modules.get(id), {
    refetchInterval: ({ state }) => (state.data?.build.status === 'INSTALLING' ? 1500 : false),
  });

export const useAgent = (id: string): Read<Schemas['Agent']> =>
  useRead(['agent', id], (client) => client.agents.get(id));

export const useAgentSetting = (id: string): Read<Schemas['AgentSetting']> =>
  useRead(['agent-setting', id], (client) => client.agents.getSetting(id));

export const useConnectionsOf = (agentId: string): Read<Schemas['Connection'][]> =>
  useRead(['connections', agentId], (client) => client.connections.list({ agentId }).all());

export const useRun = (id: string, whileWaitingMs?: number): Read<Schemas['LogDetail']> =>
  useRead(['run', id], (client) => client.logs.get(id), {
    refetchInterval: ({ state }) => pollingOf([state.data], 1000, whileWaitingMs),
  });
