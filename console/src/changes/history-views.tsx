// The ways in which a screen offers a resource's history.
import { Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useParams, useSearchParams } from 'react-router';
import { RowAction } from '../ui/action';
import { Dialog } from '../ui/dialog';
import { ResourceHistory, type Subject } from './resource-history';

export function ToolHistoryTab(): ReactNode {
  const { toolId = '' } = useParams();
  return <ResourceHistory key={toolId} type="TOOL" id={toolId} />;
}

export function AgentHistoryTab(): ReactNode {
  return <ResourceHistory type="AGENT" id={useParams().agentId ?? ''} />;
}

/** For a resource that is a row of a table. */
export function HistoryButton({ name, ...subject }: Subject & { name: string }): ReactNode {
  return (
    <Dialog
      title={`History of ${name}`}
      size="xl"
      opener={(open) => (
        <RowAction needs="read" aria-label={`History of ${name}`} onClick={open}>
          History
        </RowAction>
      )}
    >
      {() => <ResourceHistory {...subject} />}
    </Dialog>
  );
}

interface TabsProps extends Pick<Subject, 'type'> {
  /** Absent until the resource is created. */
  id?: number;
  children: ReactNode;
}

/** For a page that is one form. The form is only hidden behind the History tab, so it keeps its unsaved work. */
export function WithHistoryTab({ type, id, children }: TabsProps): ReactNode {
  const [params] = useSearchParams();
  const isHistory = id !== undefined && params.get('tab') === 'history';
  const others = [...params].filter(([name]) => name !== 'tab');
  const tab = (label: string, search: string[][], isCurrent: boolean): ReactNode => (
    <Link
      to={`?${new URLSearchParams(search).toString()}`}
      aria-current={isCurrent ? 'page' : undefined}
      className="mantine-focus-auto"
    >
      {label}
    </Link>
  );
  return (
    <>
      {id !== undefined && (
        <Group component="nav" aria-label="Sections" gap={0} className="route-tabs">
          {tab('Edit', others, !isHistory)}
          {tab('History', [...others, ['tab', 'history']], isHistory)}
        </Group>
      )}
      {isHistory && <ResourceHistory type={type} id={id} />}
      <Stack display={isHistory ? 'none' : undefined}>{children}</Stack>
    </>
  );
}
