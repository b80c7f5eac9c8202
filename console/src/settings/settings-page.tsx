import type { ReactNode } from 'react';
import { Outlet } from 'react-router';
import { Page } from '../ui/page';
import { RouteTabs } from '../ui/route-tabs';

export function SettingsPage(): ReactNode {
  return (
    <Page
      title="Settings"
      hint="Who may use Toolyard, where its tools may connect, how they sign in there, and who hears of their runs."
    >
      <RouteTabs
        tabs={{
          'API keys': '/settings',
          Credentials: '/settings/credentials',
          Webhooks: '/settings/webhooks',
          Accounts: '/settings/accounts',
        }}
      />
      <Outlet />
    </Page>
  );
}
