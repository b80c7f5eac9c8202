import { Alert, Group, Stack, Text, TextInput } from '@mantine/core';
import { IconCopy } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { useWrite } from '../api/hooks';
import { useRefusal } from '../auth/auth';
import { RunData } from '../calls/outcome';
import { useUnsaved } from '../forms/unsaved';
import { RunStatus } from '../logs/run-badge';
import { isWaiting } from '../logs/run-status';
import { Action } from '../ui/action';
import { toText } from '../ui/format';
import { TextLink } from '../ui/links';
import { Failure, Warnings } from '../ui/notices';
import { Time } from '../ui/time';

type Run = Schemas['LogDetail'];
type Verb = 'approve' | 'reject';

/** A run's data, and below it the decision: the one that was made, or the buttons to make it. */
export function RunWithDecision({ run }: { run: Run }): ReactNode {
  return (
    <>
      <RunData run={run} />
      {run.approval && <Decision key={run.id} run={run} />}
    </>
  );
}

export function Decision({ run }: { run: Run }): ReactNode {
  const [note, setNote] = useState('');
  // One write for both buttons, so that a press on one locks the other.
  const decide = useWrite((client, verb: Verb) => client.logs[verb](run.id, { note }));
  const [pressed, setPressed] = useState<Verb>();
  const isOpen = isWaiting(run);
  useUnsaved(isOpen && note !== '' && !decide.isPending, () => setNote(''));
  const press = (verb: Verb) => ({
    needs: 'decide' as const,
    loading: decide.isPending && pressed === verb,
    onClick: () => decide.run(verb) && setPressed(verb),
  });
  const mayDecide = !useRefusal('decide');
  return (
    <Stack gap="xs" role="group" aria-label="Decision">
      {isOpen ? (
        <>
          <Warnings warnings={findMasked(run)} />
          <Identical runs={run.identical} />
          <Group gap="xs" align="flex-end">
            <TextInput
              flex="100 1 260px"
              label="Note"
              description="Kept in the log. If you reject, the agent is told it too."
              maxLength={2000}
              disabled={!mayDecide}
              value={note}
              onChange={({ target }) => setNote(target.value)}
            />
            <Action flex="1 1 120px" variant="default" {...press('reject')}>
              Reject
            </Action>
            <Action flex="1 1 120px" {...press('approve')}>
              Approve
            </Action>
          </Group>
        </>
      ) : (
        <Decided decision={run.decision} />
      )}
      <Failure error={decide.error} />
    </Stack>
  );
}

/** A model could pass off any text as a secret, so the approver is told what they cannot check. */
function findMasked({ input }: Run): string[] {
  return Object.entries(input ?? {})
    .filter(([, value]) => toText(value).includes('***'))
    .map(
      ([name]) =>
        `You cannot see all of "${name}": *** may stand for text that looked like a secret. Reject the call if you expect none there.`,
    );
}

function Decided({ decision }: Pick<Run, 'decision'>): ReactNode {
  if (!decision) return <Text c="dimmed">It ended before anyone had decided.</Text>;
  const { approved, by, at, note } = decision;
  return (
    <Text className="user-text" role="status">
      <b>
        {approved ? 'Approved' : 'Rejected'} by {by}
      </b>
      , <Time value={at} exact />
      {note && `\n${note}`}
    </Text>
  );
}

function Identical({ runs }: { runs: Run['identical'] }): ReactNode {
  const mayOpen = !useRefusal('read');
  if (runs.length === 0) return null;
  return (
    <Alert
      color="yellow"
      role="note"
      icon={<IconCopy />}
      p="sm"
      title="The same call was made in the past day"
    >
      <Stack gap={4}>
        {runs.map((run) => {
          const time = <Time value={run.startedAt} exact />;
          return (
            <Group key={run.id} gap="xs">
              {mayOpen ? <TextLink to={`/logs/${run.id}`}>{time}</TextLink> : time}
              <RunStatus run={run} />
            </Group>
          );
        })}
      </Stack>
    </Alert>
  );
}
