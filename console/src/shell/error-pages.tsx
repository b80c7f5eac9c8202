import { Button } from '@mantine/core';
import { IconAlertTriangle, IconMapOff } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Empty } from '../ui/empty';
import { Page } from '../ui/page';

export function NotFoundPage(): ReactNode {
  return (
    <Page title="Page not found">
      <Empty
        icon={IconMapOff}
        title="Nothing is at this address"
        hint="The link may be mistyped or out of date."
      >
        <Button component={Link} to="/tools">
          Go to Tools
        </Button>
      </Empty>
    </Page>
  );
}

export function CrashPage(): ReactNode {
  return (
    <Page title="Something went wrong">
      <Empty
        icon={IconAlertTriangle}
        title="This page could not be shown"
        hint="The service may have been updated or stopped since you opened the console."
      >
        <Button onClick={() => location.reload()}>Reload</Button>
      </Empty>
    </Page>
  );
}
