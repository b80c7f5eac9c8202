import { Badge, Button, Checkbox, Divider, Group, Paper, Stack, Text } from '@mantine/core';
import { IconFunction, IconLock } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useRefusal } from '../auth/auth';
import { fromSchema } from '../calls/call-values';
import { at, type Field, itemsOf } from '../forms/field';
import { Editable } from '../forms/page-form';
import { Variables } from '../forms/variables';
import { AboutFields, LimitFields } from '../tools/settings-fields';
import { Disclosure } from '../ui/disclosure';
import { Empty } from '../ui/empty';
import { TextLink } from '../ui/links';
import { Loading } from '../ui/loaded';
import { type Analysis, findFunction, type FunctionTool, newTool } from './module-draft';

type Found = Schemas['Function'];

export function FunctionsStep({
  tools,
  analysis: { functions, isChecking },
}: {
  tools: Field<FunctionTool[]>;
  analysis: Analysis;
}): ReactNode {
  const mayEdit = !useRefusal('edit');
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
  const drop = (tool: Field<FunctionTool>): void =>
    tools.set(tools.value.filter((each) => each !== tool.value));
  return (
    <Editable>
      {functions.map((found) => {
        const tool = entries.find((entry) => entry.found === found)?.tool;
        return (
          <FunctionCard
            key={`${found.file}:${found.line}`}
            found={found}
            tool={tool}
            onToggle={() => (tool ? drop(tool) : tools.set([...tools.value, newTool(found)]))}
          />
        );
      })}
      {entries
        .filter(({ found }) => !found)
        .map(({ tool }, index) => (
          <Unmatched
            key={index}
            tool={tool.value}
            isChecked={mayEdit && !isChecking}
            onDrop={() => drop(tool)}
          />
        ))}
    </Editable>
  );
}

/** A tool whose function is gone from the code, or any tool for a viewer, who gets no analysis. */
function Unmatched({
  tool: { id, name, function: called },
  isChecked,
  onDrop,
}: {
  tool: FunctionTool;
  isChecked: boolean;
  onDrop: () => void;
}): ReactNode {
  return (
    <Paper withBorder p="md">
      <Group justify="space-between">
        <Text>
          The tool {id ? <TextLink to={`/tools/${id}`}>{name}</TextLink> : name} runs <code>{called}</code>
          {isChecked && ', which was not found in the code'}.
        </Text>
        {!id && (
          <Button variant="default" size="xs" onClick={onDrop}>
            Remove tool
          </Button>
        )}
      </Group>
    </Paper>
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
  const own = at(tool, 'environment');
  // A save adds the variables that the code reads, so they are shown now.
  const read = found.environment
    .filter(({ name }) => !own.value.some((variable) => variable.name === name))
    .map(({ name, secret }) => ({ name, secret, source: 'AGENT' as const }));
  return (
    <>
      <Divider color="var(--line)" />
      <AboutFields tool={tool} docstring={found.description} />
      <div>
        <Text fw={600} mb={4}>
          Environment
        </Text>
        <Variables field={{ ...own, value: [...own.value, ...read] }} hasSource />
      </div>
      <Disclosure reveal={tool.issues.length > 0}>
        <summary>Limits</summary>
        <Stack gap="sm">
          <LimitFields tool={tool} />
        </Stack>
      </Disclosure>
    </>
  );
}
