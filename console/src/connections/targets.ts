import type { ComboboxItemGroup } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import { useBuiltIns, useSkills, useTools } from '../api/catalogue';
import { byName, type Option } from '../forms/options';

/** What a connection or a skill attaches: one of these is set. */
export type Ends = Pick<Schemas['CreateConnection'], 'toolId' | 'builtIn' | 'skillId'>;

export interface Target extends Option {
  group: 'Skills' | 'Tools' | 'Built-in';
  ends: Ends;
  status?: Schemas['Tool']['status'];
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
    source: { name: string } & Partial<Pick<Target, 'arguments' | 'status'>>,
  ): Target => ({
    group,
    ends,
    value: keyOf(ends),
    label: source.name,
    status: source.status,
    arguments: source.arguments ?? [],
  });
  const names = byName(tools);
  return [
    ...skills.map((skill) => target('Skills', { skillId: skill.id }, skill)),
    ...tools.map((tool, index) =>
      target('Tools', { toolId: tool.id }, { ...tool, name: names[index]?.label ?? tool.name }),
    ),
    ...builtIns
      .filter(({ connectable }) => connectable)
      .map((builtIn) => target('Built-in', { builtIn: builtIn.name }, builtIn)),
  ];
}

export function toGroups(targets: Target[]): ComboboxItemGroup<Option>[] {
  return [...new Set(targets.map(({ group }) => group))].map((group) => ({
    group,
    items: targets
      .filter((target) => target.group === group)
      .map(({ value, label, status = 'ACTIVE' }) => ({
        value,
        label: status === 'ACTIVE' ? label : `${label} (${status.toLowerCase()})`,
      })),
  }));
}
