import { Button, Group, Stack, Text } from '@mantine/core';
import type { Schemas, Toolyard } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useRead, useWrite } from '../api/hooks';
import { Action, RowAction } from './action';
import { Dialog } from './dialog';
import { Loaded } from './loaded';
import { Dependents, Failure } from './notices';

interface Props {
  verb?: 'Delete' | 'Disconnect' | 'Revoke';
  name: string;
  consequence: string;
  /** What would lose it. `force` is only set once the person has seen that. */
  impact?: (client: Toolyard) => Promise<Schemas['Impact']>;
  remove: (client: Toolyard, force: boolean) => Promise<void>;
  /** Where to go afterwards, from the thing's own page. Without it the button fits a table's row. */
  leaveTo?: string;
  blocked?: string | false;
}

export function Remove({ verb = 'Delete', blocked, ...props }: Props): ReactNode {
  const Opener = props.leaveTo ? Action : RowAction;
  return (
    <Dialog
      title={`${verb} ${props.name}?`}
      size="md"
      opener={(open) => (
        <Opener variant="default" aria-label={`${verb} ${props.name}`} blocked={blocked} onClick={open}>
          {verb}
        </Opener>
      )}
    >
      {(close) => <Confirmation {...props} verb={verb} close={close} />}
    </Dialog>
  );
}

function Confirmation({
  verb,
  name,
  consequence,
  impact,
  remove,
  leaveTo,
  close,
}: Props & { close: () => void }): ReactNode {
  const navigate = useNavigate();
  const found = useRead(['impact', name], async (client) => (await impact?.(client))?.dependents ?? []);
  const removal = useWrite(remove, {
    onSuccess: () => (leaveTo ? navigate(leaveTo, { state: 'removed' }) : close()),
  });
  return (
    <Loaded query={found}>
      {(dependents) => (
        <Stack>
          <Text>{consequence}</Text>
          {dependents.length > 0 && (
            <div>
              <Text fw={600}>These will lose it:</Text>
              <Dependents dependents={dependents} />
            </div>
          )}
          <Failure error={removal.error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={close}>
              Cancel
            </Button>
            <Button
              color="red.9"
              loading={removal.isPending}
              onClick={() => removal.mutate(dependents.length > 0)}
            >
              {dependents.length > 0 ? 'Detach and delete' : verb}
            </Button>
          </Group>
        </Stack>
      )}
    </Loaded>
  );
}
