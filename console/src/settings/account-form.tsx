import { TagsInput, TextInput } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { list, text } from '../forms/field';
import { DialogForm } from '../forms/page-form';
import { useDraft } from '../forms/use-draft';
import { IssuedKey } from './issued-key';

type Account = Schemas['Account'] & { apiKey?: string };
type AccountDraft = Pick<Account, 'name' | 'egressAllow'>;

const toDraft = ({ name, egressAllow }: AccountDraft): AccountDraft => ({ name, egressAllow });

interface Props {
  stored?: Account;
  /** An address to add to the list, for the person to confirm. */
  proposed?: string;
  close: () => void;
}

export function AccountForm({ stored, proposed, close }: Props): ReactNode {
  const [issued, setIssued] = useState<string>();
  const draft = useDraft<AccountDraft, Account, AccountDraft>({
    toBody: toDraft,
    creating: {
      blank: { name: '', egressAllow: [] },
      create: (client, body) => client.accounts.create(body),
    },
    editing: {
      stored,
      toDraft,
      read: (client, { id }) => client.accounts.get(id),
      update: (client, { id }, changes) => client.accounts.update(id, changes),
    },
    notice: proposed ? 'Allowed. Try it again' : 'Account saved',
    onSaved: ({ apiKey }) => (apiKey ? setIssued(apiKey) : close()),
  });
  const addresses = list(draft, 'egressAllow');
  const propose = useEffectEvent(
    () => proposed && addresses.onChange([...new Set([...addresses.value, proposed])]),
  );
  useEffect(() => void propose(), []);

  if (issued) return <IssuedKey label="Its first admin key" value={issued} onDone={close} />;
  return (
    <DialogForm draft={draft} submit={stored ? 'Save account' : 'Create account'} onCancel={close}>
      <TextInput label="Name" withAsterisk data-autofocus {...text(draft, 'name')} />
      <TagsInput
        label="Allowed private addresses"
        placeholder="crm.internal:8443"
        description="Each is a host, host:port or CIDR range. Every editor of the account can reach them from this server, so allow only what its tools need."
        splitChars={[',', ' ']}
        {...addresses}
      />
    </DialogForm>
  );
}
