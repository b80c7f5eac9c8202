import type { ComboboxItemGroup } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import { useBuiltIns, useSkills, useTools } from '../api/catalogue';
import type { Option } from '../forms/options';

/** What a connection or a skill attaches: one of these is set. */
export type Ends = Pick<Schemas['CreateConnection'], 'toolId' | 'builtIn' | 'skillId'>;

export interface Target extends Option {
  group: 'Skills' | 'Tools' | 'Built-in';
  ends: Ends;
  arguments: Schemas['Argument'][];
}

export const keyOf = ({ toolId, skillId, builtIn }: Ends): string =>
  toolId ? `tool:${toolId}` : skillId ? `skill:${skillId}` : (builtIn ?? '');

export const pathOf = ({ toolId, skillId }: Ends): string =>
  toolId ? `/tools/${toolId}` : skillId ? `/skills/${skillId}` : '/built-ins';

export function useTargets(): Target[] {
  const { data: skills = [] } = useSkills();
  const { data: tools = [] } = useTools();
  const { data: builtIns = [] } = useBuiltIns();
  const target = (
    group: Target['group'],
    ends: Ends,
    source: { name: string; arguments?: Schemas['Argument'][] },
  ): Target => ({
    group,
    ends,
    value: keyOf(ends),
    label: source.name,
    arguments: source.arguments ?? [],
  });
  return [
    ...skills.map((skill) => target('Skills', { skillId: skill.id }, skill)),
    ...tools.map((tool) => target('Tools', { toolId: tool.id }, tool)),
    ...builtIns
      .filter(({ connectable }) => connectable)
      .map((builtIn) => target('Built-in', { builtIn: builtIn.name }, builtIn)),
  ];
}

export function toGroups(targets: Target[]): ComboboxItemGroup<Option>[] {
  return [...new Set(targets.map(({ group }) => group))].map((group) => ({
    group,
    items: targets.filter((target) => target.group === group).map(({ value, label }) => ({ value, label })),
  }));
}
