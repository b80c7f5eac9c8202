import { Group, Stack, Text, TextInput } from '@mantine/core';
import { IconPlayerPlay } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { detailsOf, type Read, useWrite } from '../api/hooks';
import { ArgumentsForm } from '../calls/arguments-form';
import { ReplyHeaders, Request, RunError } from '../calls/outcome';
import { Editable } from '../forms/page-form';
import { onSubmit } from '../forms/submit';
import type { Draft } from '../forms/use-draft';
import { Action } from '../ui/action';
import { Status } from '../ui/badges';
import { CodeBlock } from '../ui/code-block';
import { count, duration } from '../ui/format';
import { TextLink } from '../ui/links';
import { Failure, Warnings } from '../ui/notices';
import { Section } from '../ui/page';
import type { ToolDraft } from './tool-draft';
import { agentVariablesOf, inputsOf, toTestBody, type Trial } from './trial';
import { kindOf } from './kinds';

interface Props {
  draft: Draft<ToolDraft, Schemas['Tool']>;
  toolId?: number;
  trial: Trial;
  onChange: (trial: Trial) => void;
  preview: Read<Schemas['Preview']>;
}

export function TestPanel({ draft, toolId, trial, onChange, preview }: Props): ReactNode {
  const tool = draft.value;
  const { isRequest, testHint } = kindOf(tool);
  const test = useWrite((client, id: number) => client.tools.test(id, toTestBody(tool, trial)));
  const isBusy = test.isPending || draft.isSaving;
  const run = (): void => {
    if (toolId === undefined || isBusy) return;
    if (draft.isDirty) draft.save(() => test.mutate(toolId));
    else test.mutate(toolId);
  };
  const change = (changes: Partial<Trial>): void => {
    onChange({ ...trial, ...changes });
    if (test.isError) test.reset();
  };
  return (
    <Section title="Try it" hint={testHint}>
      <form onSubmit={onSubmit(run)}>
        <Stack gap="sm">
          <Editable>
            <ArgumentsForm
              inputs={inputsOf(tool)}
              typed={trial}
              onChange={({ fields, json }) => change({ fields, json })}
              issues={detailsOf(test.error).issues}
            />
            {agentVariablesOf(tool).map(({ name, secret }, index) => (
              <TextInput
                key={index}
                label={name}
                description="An agent would supply this."
                type={secret ? 'password' : 'text'}
                autoComplete="off"
                value={trial.environment[name] ?? ''}
                onChange={({ target }) =>
                  change({ environment: { ...trial.environment, [name]: target.value } })
                }
              />
            ))}
          </Editable>
          {isRequest && <Preview preview={preview} hasUrl={Boolean(tool.url)} />}
          <Action
            type="submit"
            variant="default"
            leftSection={<IconPlayerPlay size={16} />}
            loading={isBusy}
            blocked={toolId === undefined && 'Create the tool first.'}
          >
            {draft.isDirty && toolId ? 'Save and test' : 'Test'}
          </Action>
        </Stack>
      </form>
      <Failure error={test.error} />
      {test.data && <TestResult result={test.data} isRequest={isRequest} />}
    </Section>
  );
}

function Preview({
  preview: { data, error },
  hasUrl,
}: Pick<Props, 'preview'> & { hasUrl: boolean }): ReactNode {
  if (!hasUrl) return <Text c="dimmed">Type a URL, and the request appears here.</Text>;
  if (error) return <Warnings warnings={[error.message]} />;
  if (!data) return null;
  return (
    <>
      <Request label="Request preview" request={data.request} />
      {data.request && (
        <Text size="xs" c="dimmed" mt={-6}>
          Secrets are masked, and samples fill empty values.
        </Text>
      )}
      <Warnings warnings={[...data.issues.map(({ message }) => message), ...data.warnings]} />
    </>
  );
}

const scrollTo = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: 'nearest' });

function TestResult({ result, isRequest }: { result: Schemas['TestResult']; isRequest: boolean }): ReactNode {
  const { status, error, data, headers, contentLength, runId } = result;
  return (
    <Stack gap="xs" role="status" aria-label="Test result" ref={scrollTo}>
      <Group gap="xs">
        <Status status={error ? 'ERROR' : 'SUCCESS'} label={isRequest ? `HTTP ${status}` : undefined} />
        <Text c="dimmed" mr="auto">
          {duration(result.duration)} · {count(contentLength, 'byte')}
        </Text>
        <TextLink to={`/logs/${runId}`}>View run</TextLink>
      </Group>
      <RunError error={error} />
      {(data !== null || !error) && <CodeBlock label="Output" value={data} />}
      <ReplyHeaders headers={headers} />
    </Stack>
  );
}
