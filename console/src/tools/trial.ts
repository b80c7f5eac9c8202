import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData } from '@tanstack/react-query';
import { type Schemas, stringifyJson } from '@toolyard/sdk';
import { type Read, useRead } from '../api/hooks';
import { useRefusal } from '../auth/auth';
import { fromArgument, type Input, toJsonText, type Typed } from '../calls/call-values';
import { memberOf } from '../forms/is-same';
import type { Issue } from '../forms/problems';
import { tryJson } from '../ui/format';
import { type ToolDraft, toToolBody } from './tool-draft';

/** The values with which a person tries a tool. */
export interface Trial extends Typed {
  environment: Record<string, string>;
  userId?: string;
}

const SAMPLES: Record<string, string> = {
  number: '1',
  integer: '1',
  array: '[]',
  object: '{}',
  file: 'https://example.com/file.pdf',
};

export const inputsOf = (tool: ToolDraft): Input[] =>
  tool.arguments.filter(({ name }) => name).map(fromArgument);

export const agentVariablesOf = (tool: ToolDraft): Schemas['ToolVariable'][] =>
  tool.environment.filter(({ name, source }) => name && source === 'AGENT');

export function toTestBody(tool: ToolDraft, trial: Trial, useSamples = false): Schemas['TestTool'] {
  const sampleArgument = ({ required, choices, type }: Input): string =>
    useSamples && required ? (choices?.[0]?.value ?? SAMPLES[type] ?? 'example') : '';
  const sampleVariable = (name: string): string =>
    tool.url?.startsWith(`{${name}}`) ? 'https://example.com' : 'example';
  const environment = agentVariablesOf(tool).flatMap(({ name }): [string, string][] => {
    const value = memberOf(trial.environment, name) || (useSamples && sampleVariable(name));
    return value ? [[name, value]] : [];
  });
  return {
    values: toJsonText(inputsOf(tool), trial, sampleArgument),
    environment: Object.fromEntries(environment),
  };
}

/** A row that has no name yet is no mistake until the save. */
export const isUnnamedRow = ({ path, message }: Issue): boolean =>
  (path.at(-1) === 'name' || path.at(-1) === 'key') && message.endsWith('must not be empty.');

/** Gives a preview's issues the paths that they have in the form. */
export function toDraftIssues(issues: Issue[]): Issue[] {
  return issues
    .filter((issue) => !isUnnamedRow(issue))
    .map((issue) => (issue.path[0] === 'tool' ? { ...issue, path: issue.path.slice(1) } : issue));
}

export function usePreview(tool: ToolDraft, trial: Trial, toolId?: number): Read<Schemas['Preview']> {
  const mayPreview = !useRefusal('edit');
  const body = {
    toolId,
    tool: { ...toToolBody(tool), name: tool.name || 'Untitled' },
    ...toTestBody(tool, trial, true),
  };
  const [json] = useDebouncedValue(tool.url && mayPreview ? stringifyJson(body) : '', 250);
  return useRead(
    ['preview', json],
    (client, signal) => client.tools.preview(tryJson(json) as Schemas['PreviewTool'], { signal }),
    {
      enabled: json !== '',
      placeholderData: json ? keepPreviousData : undefined,
    },
  );
}
