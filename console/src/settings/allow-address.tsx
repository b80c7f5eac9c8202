import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRead } from '../api/hooks';
import { useAuth } from '../auth/auth';
import { Dialog } from '../ui/dialog';
import { Loaded } from '../ui/loaded';
import { AccountForm } from './account-form';

/** Opens the account's allow list over the page that met the refusal, so that nothing there is lost. */
export default function AllowAddress({ address }: { address?: string }): ReactNode {
  return (
    <Dialog
      title="Allow a private address"
      opener={(open) => (
        <Anchor component="button" type="button" fw={600} underline="always" c="inherit" onClick={open}>
          Allow {address ?? 'its address'}
        </Anchor>
      )}
    >
      {(close) => <OwnAccount address={address} close={close} />}
    </Dialog>
  );
}

function OwnAccount({ address, close }: { address?: string; close: () => void }): ReactNode {
  const { id } = useAuth().me.account;
  const query = useRead(['account', id], (client) => client.accounts.get(id));
  return (
    <Loaded query={query}>
      {(account) => <AccountForm stored={account} proposed={address} close={close} />}
    </Loaded>
  );
}
