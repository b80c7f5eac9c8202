import { TextInput } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { detailsOf, useWrite } from '../api/hooks';
import { ConnectForm } from '../users/connect';
import { Action } from '../ui/action';
import { Dialog } from '../ui/dialog';
import { Failure } from '../ui/notices';
import { Section } from '../ui/page';
import { SyncReview } from './sync-review';

interface Props {
  server: Schemas['McpServer'];
  tools: Schemas['Tool'][];
  credential?: Schemas['Credential'];
  /** Shown until a review begins. */
  children: ReactNode;
}

/** A server's tools, and the way to look at what it offers before anything is taken. */
export function SyncSection({ server, tools, credential, children }: Props): ReactNode {
  const isPerUser = credential?.perUser ?? false;
  const [userId, setUserId] = useState('');
  const [isOpen, setIsOpen] = useState(false);
  const [failedWith, setFailedWith] = useState<number>();
  const reader = isPerUser && userId ? { userId } : {};
  const preview = useWrite((client) => client.mcpServers.sync(server.id, { ...reader, dryRun: true }), {
    onSuccess: () => setIsOpen(true),
    onError: () => setFailedWith(credential?.revision),
  });
  // A failure says nothing about a later sign-in.
  const error = failedWith === credential?.revision ? preview.error : null;
  if (isOpen && preview.data)
    return (
      <SyncReview
        key={preview.data.listDigest}
        onStale={() => preview.run()}
        server={server}
        tools={tools}
        reader={reader}
        preview={preview.data}
        close={() => setIsOpen(false)}
      />
    );

  const open = (
    <Action size="xs" loading={preview.isPending} onClick={() => preview.run()}>
      {server.changed ? 'See what changed' : 'Choose tools'}
    </Action>
  );
  return (
    <Section
      title="Tools"
      hint="Models see them as they were last synced, whatever the server says now."
      actions={open}
    >
      {isPerUser && (
        <TextInput
          label="Read the list as the user"
          description="The list needs one user's sign-in, such as your own. Left empty, it is the one who last read it."
          maw={360}
          value={userId}
          onChange={({ target }) => setUserId(target.value)}
        />
      )}
      <Failure error={error} />
      {detailsOf(error).reason === 'consent_required' && userId && server.credentialId && (
        <ConnectDialog credentialId={server.credentialId} userId={userId} />
      )}
      {children}
    </Section>
  );
}

function ConnectDialog(props: { credentialId: number; userId: string }): ReactNode {
  return (
    <Dialog
      title={`Sign in as ${props.userId}`}
      opener={(open) => (
        <Action variant="default" w="fit-content" onClick={open}>
          Sign in as this user
        </Action>
      )}
    >
      {(close) => <ConnectForm {...props} close={close} />}
    </Dialog>
  );
}
