import { Box, Group, Paper, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconChevronLeft } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { TextLink } from './links';

interface Heading {
  title: string;
  hint?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

interface PageProps extends Heading {
  parent?: { to: string; label: string };
  badges?: ReactNode;
}

export function Page({ title, hint, actions, parent, badges, children }: PageProps): ReactNode {
  useDocumentTitle(`${title} · Toolyard`);
  return (
    <Stack>
      <Group justify="space-between" align="flex-end" mb={4}>
        <Box flex="1 1 280px" miw={0}>
          {parent && (
            <TextLink to={parent.to}>
              <IconChevronLeft size={14} style={{ verticalAlign: -2 }} />
              {parent.label}
            </TextLink>
          )}
          <Group gap="xs">
            <Title order={1} className="user-text">
              {title}
            </Title>
            {badges}
          </Group>
          {hint && (
            <Text c="dimmed" lineClamp={3}>
              {hint}
            </Text>
          )}
        </Box>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}

export function Section({ title, hint, actions, children }: Heading): ReactNode {
  return (
    <Paper component="section" aria-label={title} withBorder p="md">
      <Stack gap="sm">
        <Group justify="space-between" align="flex-start" gap="xs">
          <Box flex="1 1 200px" miw={0}>
            <Title order={2}>{title}</Title>
            {hint && <Text c="dimmed">{hint}</Text>}
          </Box>
          {actions}
        </Group>
        {children}
      </Stack>
    </Paper>
  );
}
