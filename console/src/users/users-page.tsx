import { Group, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconUsers } from '@tabler/icons-react';
import { keepPreviousData } from '@tanstack/react-query';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { useRefusal } from '../auth/auth';
import { type Column, DataTable } from '../ui/data-table';
import { Empty } from '../ui/empty';
import { FilterInput, NoMatches } from '../ui/filters';
import { LoadOlder, useHistory } from '../ui/history';
import { Loaded } from '../ui/loaded';
import { Refusal } from '../ui/notices';
import { Page } from '../ui/page';
import { Time } from '../ui/time';
import { useAddressParams } from '../ui/use-params';
import { AddGrant } from './add-grant';
import { UserLink } from './user-link';

const COLUMNS: Column<Schemas['User']>[] = [
  { title: 'User', cell: ({ id }) => <UserLink id={id} /> },
  {
    title: 'Connected to',
    cell: ({ grants }) =>
      grants
        .map(({ credentialName, status }) => credentialName + (status === 'REFUSED' ? ' (refused)' : ''))
        .join(', ') || <Text c="dimmed">Nothing</Text>,
  },
  { title: 'First seen', isMinor: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
];

export function UsersPage(): ReactNode {
  return (
    <Page
      title="Users"
      hint="The people whom your agents act for, by the ids that your host gives them."
      actions={<AddGrant />}
    >
      {useRefusal('users') ? <Refusal needs="users" /> : <UserList />}
    </Page>
  );
}

function UserList(): ReactNode {
  const [params, setParams] = useAddressParams();
  const [prefix] = useDebouncedValue(params.prefix, 150);
  const users = useHistory(
    ['users', prefix],
    (client, cursor, signal) => client.users.list({ prefix, cursor }, { signal }),
    { placeholderData: keepPreviousData },
  );
  return (
    <>
      <Group maw={360}>
        <FilterInput
          filter={{ name: 'prefix', label: 'Id starts with', type: 'search' }}
          value={params.prefix ?? ''}
          onChange={(typed) => setParams({ prefix: typed })}
        />
      </Group>
      <Loaded query={users}>
        {(rows) => {
          if (rows.length > 0)
            return <DataTable label="Users" rows={rows} columns={COLUMNS} rowKey={({ id }) => id} />;
          if (prefix) return <NoMatches noun="users" />;
          return (
            <Empty
              icon={IconUsers}
              title="No users yet"
              hint="Give a session or a call a user id, and that person appears here."
            />
          );
        }}
      </Loaded>
      <LoadOlder history={users} nouns="users" label="Load more" />
    </>
  );
}
