import { Group, Paper, Stack, Text, ThemeIcon } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';

interface Props {
  icon: Icon;
  title: string;
  hint: string;
  children?: ReactNode;
}

export function Empty({ icon: Picture, title, hint, children }: Props): ReactNode {
  return (
    <Paper withBorder px="md" py={56}>
      <Stack align="center" gap={6} ta="center">
        <ThemeIcon size={48} radius="xl" bg="var(--accent-wash)" c="var(--accent-text)" mb={6}>
          <Picture size={24} />
        </ThemeIcon>
        <Text size="md" fw={600}>
          {title}
        </Text>
        <Text c="dimmed" maw={440}>
          {hint}
        </Text>
        {children && (
          <Group mt="sm" gap="xs" justify="center">
            {children}
          </Group>
        )}
      </Stack>
    </Paper>
  );
}
