import { Anchor, Group, Loader, Stack, Text } from '@mantine/core';
import { IconAlertCircle, IconAlertTriangle } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { BuildLog } from '../modules/build-log';
import { Status } from '../ui/badges';
import { count } from '../ui/format';
import { Failure } from '../ui/notices';
import { Section } from '../ui/page';
import type { Analysis } from './module-draft';

interface Props {
  analysis: Analysis;
  build?: Schemas['Build'];
  onShow: (file: string, line: number) => void;
}

export function AlertsPanel({
  analysis: { alerts, functions, error, isChecking },
  build,
  onShow,
}: Props): ReactNode {
  return (
    <Section
      title="Errors and alerts"
      actions={isChecking && <Loader size="xs" role="status" aria-label="Checking the code" />}
    >
      <Failure error={error} />
      <Stack gap="sm" aria-live="polite" mah={260} style={{ overflowY: 'auto' }}>
        {alerts?.length === 0 && !error && (
          <Text c="dimmed">
            No problems{functions.length > 0 && ` in ${count(functions.length, 'function')}`}.
          </Text>
        )}
        {alerts?.map(({ severity, message, file, line }, index) => (
          <Group key={index} gap="xs" wrap="nowrap" align="flex-start">
            {severity === 'ERROR' ? (
              <IconAlertCircle size={18} color="var(--mantine-color-error)" role="img" aria-label="Error" />
            ) : (
              <IconAlertTriangle size={18} color="var(--warning-text)" role="img" aria-label="Warning" />
            )}
            <Stack gap={0} flex={1} align="flex-start">
              <Text className="user-text">{message}</Text>
              <Anchor component="button" type="button" fz="xs" onClick={() => onShow(file, line)}>
                {file}, line {line}
              </Anchor>
            </Stack>
          </Group>
        ))}
      </Stack>
      {build && (
        <>
          <Group justify="space-between" role="status">
            <Text fw={600}>Build</Text>
            <Status status={build.status} />
          </Group>
          <BuildLog build={build} />
        </>
      )}
    </Section>
  );
}
