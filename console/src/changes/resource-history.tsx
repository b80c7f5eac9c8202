import { Anchor, Text } from '@mantine/core';
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { ChangeDetail } from './change-detail';
import { ChangeTable } from './change-table';
import { describeChange, type ResourceType, type Summary } from './labels';
import { useChanges } from './use-changes';

export interface Subject {
  type: ResourceType;
  id: number | string;
}

/** One resource's changes, each of which opens in place. An agent's include those of its connections and keys. */
export function ResourceHistory({ type, id }: Subject): ReactNode {
  const isAgent = type === 'AGENT';
  const changes = useChanges(
    isAgent ? { agentId: String(id) } : { resourceType: type, resourceId: String(id) },
  );
  const [openId, setOpenId] = useState<number>();
  const opener = (change: Summary): ReactNode => {
    const isOpen = change.id === openId;
    const Chevron = isOpen ? IconChevronDown : IconChevronRight;
    return (
      <Anchor
        component="button"
        type="button"
        fw={500}
        ta="left"
        aria-expanded={isOpen}
        onClick={() => setOpenId(isOpen ? undefined : change.id)}
      >
        <Chevron size={14} style={{ verticalAlign: -2, marginRight: 4 }} />
        {describeChange(change)}
      </Anchor>
    );
  };
  return (
    <ChangeTable
      changes={changes}
      isOfOne={!isAgent}
      opener={opener}
      below={(change) => change.id === openId && <ChangeDetail id={change.id} isInRow />}
      empty={<Text c="dimmed">No changes are recorded yet.</Text>}
    />
  );
}
