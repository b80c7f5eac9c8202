import { Button, Group, Text } from '@mantine/core';
import { IconArrowRight } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useWrite } from '../api/hooks';
import { CodeBlock } from '../ui/code-block';
import { ConfirmButtons } from '../ui/confirm';
import { Dialog } from '../ui/dialog';
import { Facts } from '../ui/facts';
import { UserLink } from '../users/user-link';
import { Failure } from '../ui/notices';
import { Section } from '../ui/page';

interface Props {
  session: Schemas['Session'];
  workflow: Schemas['Workflow'];
  isLive: boolean;
}

export function StatePanel({
  session: { id, userId, state, openSkills, variables },
  workflow,
  isLive,
}: Props): ReactNode {
  const event = useWrite((client, body: Schemas['SessionEvent']) => client.sessions.event(id, body));
  const transitions = workflow.transitions?.filter(({ from }) => from === state) ?? [];
  const button = { variant: 'default', size: 'xs', disabled: event.isPending };
  return (
    <Section
      title="Session"
      actions={
        isLive && (
          <Dialog
            title="End this session?"
            size="md"
            opener={(open) => (
              <Button {...button} onClick={open}>
                End session
              </Button>
            )}
          >
            {(close) => (
              <>
                <Text>Its closing tools will run. After that it can only be read.</Text>
                <ConfirmButtons
                  confirm="End it"
                  onCancel={close}
                  onConfirm={() => {
                    close();
                    event.run({ type: 'SESSION_END' });
                  }}
                />
              </>
            )}
          </Dialog>
        )
      }
    >
      <Facts
        facts={{
          User: userId && <UserLink id={userId} />,
          State: state,
          'Opened skills': openSkills.join(', ') || 'None',
        }}
      />
      {isLive && (
        <Group gap="xs" role="group" aria-label="Transitions">
          {transitions.length === 0 && (
            <Text size="xs" c="dimmed">
              No transition leaves this state.
            </Text>
          )}
          {transitions.map(({ name, to }) => (
            <Button
              key={name}
              {...button}
              leftSection={<IconArrowRight size={14} />}
              onClick={() => event.run({ type: 'TRANSITION', transition: name })}
            >
              {name}: to {to}
            </Button>
          ))}
        </Group>
      )}
      <Failure error={event.error} />
      {Object.keys(variables).length > 0 && <CodeBlock label="Variables" value={variables} />}
    </Section>
  );
}
