import { Badge, Checkbox, Divider, Group, Paper, Stack, Text } from '@mantine/core';
import { IconFunction, IconLock } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { fromSchema } from '../calls/call-values';
import { at, type Field, itemsOf } from '../forms/field';
import { Editable } from '../forms/page-form';
import { rowIdOf, storedOf } from '../forms/row-marks';
import { withSuggestedRows } from '../forms/rows';
import { removeRow, useUndo } from '../forms/undo';
import { Variables } from '../forms/variables';
import { AboutFields, LimitFields, SafeguardFields, UsedToolsField } from '../tools/settings-fields';
import { Disclosure } from '../ui/disclosure';
import { Empty } from '../ui/empty';
import { TextLink } from '../ui/links';
import { Loading } from '../ui/loaded';
import { LostTool } from './lost-tool';
import { type Analysis, findFunction, type FunctionTool, newTool } from './module-draft';

type Found = Schemas['Function'];

export function FunctionsStep({
  tools,
  analysis: { functions, isChecking, isSound },
}: {
  tools: Field<FunctionTool[]>;
  analysis: Analysis;
}): ReactNode {
  const undo = useUndo(tools);
  if (functions.length === 0 && isChecking) return <Loading />;
  if (functions.length === 0 && tools.value.length === 0) {
    return (
      <Empty
        icon={IconFunction}
        title="No functions found"
        hint="A tool is a top-level function whose name does not start with an underscore. A module without any can still be imported by others."
      />
    );
  }
  const entries = itemsOf(tools).map((tool) => ({ tool, found: findFunction(functions, tool.value) }));
  const toolOf = (found: Found): Field<FunctionTool> | undefined =>
    entries.find((entry) => entry.found === found)?.tool;
  const drop = ({ value }: Field<FunctionTool>): void =>
    removeRow(tools, undo, tools.value.indexOf(value), `the tool ${value.name}`);
  const cardOf = (found: Found): ReactNode => {
    const tool = toolOf(found);
    return (
      <FunctionCard
        key={`${found.file}:${found.line}`}
        found={found}
        tool={tool}
        onToggle={() => (tool ? drop(tool) : tools.set([...tools.value, newTool(found)]))}
      />
    );
  };
  const helpers = functions.filter(({ isHelper }) => isHelper);
  return (
    <Editable>
      {entries
        .filter(({ found }) => !found)
        .map(({ tool }) => (
          <LostTool
            key={rowIdOf(tool.value)}
            tool={tool}
            candidates={isSound ? functions.filter((found) => !toolOf(found)) : undefined}
            onDrop={() => drop(tool)}
            onDeleted={() => tools.set(tools.value.filter((each) => each !== tool.value))}
          />
        ))}
      {functions.filter(({ isHelper }) => !isHelper).map(cardOf)}
      {helpers.length > 0 && (
        <Disclosure reveal={helpers.some(toolOf)}>
          <summary>Functions that the code does not mark as tools</summary>
          <Stack gap="sm">{helpers.map(cardOf)}</Stack>
        </Disclosure>
      )}
      {undo.notice}
    </Editable>
  );
}

interface CardProps {
  found: Found;
  tool?: Field<FunctionTool>;
  onToggle: () => void;
}

function FunctionCard({ found, tool, onToggle }: CardProps): ReactNode {
  const id = tool?.value.id;
  return (
    <Paper component="section" aria-label={found.name} withBorder p="md">
      <Stack gap="sm">
        <Group justify="space-between" align="flex-start">
          <div>
            <Text ff="monospace" fw={600} className="user-text">
              {found.name}
            </Text>
            <Text size="xs" c="dimmed">
              {found.file}, line {found.line}
            </Text>
          </div>
          {id ? (
            <TextLink to={`/tools/${id}`}>Open the tool</TextLink>
          ) : (
            <Checkbox label="Make it a tool" checked={Boolean(tool)} onChange={onToggle} />
          )}
        </Group>
        {!tool && found.description && <Text className="user-text">{found.description}</Text>}
        <Parameters parameters={found.parameters} />
        {tool && <ToolFields tool={tool} found={found} />}
      </Stack>
    </Paper>
  );
}

function Parameters({ parameters }: Pick<Found, 'parameters'>): ReactNode {
  if (parameters.length === 0) return <Text c="dimmed">It takes no arguments.</Text>;
  return (
    <Stack gap={6} role="list" aria-label="Parameters">
      {parameters.map(({ name, schema, required, description, system }) => (
        <Group key={name} gap="0 10px" role="listitem">
          <code>{name}</code>
          {system ? (
            <Badge leftSection={<IconLock size={12} />}>System</Badge>
          ) : (
            <Badge>
              {fromSchema(name, schema, required).type}
              {!required && ', optional'}
            </Badge>
          )}
          <Text c="dimmed">{system ? 'Filled by Toolyard, and hidden from the model.' : description}</Text>
        </Group>
      ))}
    </Stack>
  );
}

function ToolFields({ tool, found }: { tool: Field<FunctionTool>; found: Found }): ReactNode {
  // A save adds the variables that the code reads, so they are shown now.
  const read = found.environment.map(({ name, secret }) => ({ name, secret, source: 'AGENT' as const }));
  return (
    <>
      <Divider color="var(--line)" />
      <AboutFields tool={tool} stored={storedOf(tool.value)} docstring={found.description} />
      <div>
        <Text fw={600} mb={4}>
          Environment
        </Text>
        <Variables field={withSuggestedRows(at(tool, 'environment'), read)} hasSource />
      </div>
      <SafeguardFields tool={tool} />
      {found.parameters.some(({ name }) => name === 'ctx') && <UsedToolsField tool={tool} />}
      <Disclosure reveal={tool.issues.length > 0}>
        <summary>Limits</summary>
        <Stack gap="sm">
          <LimitFields tool={tool} />
        </Stack>
      </Disclosure>
    </>
  );
}
