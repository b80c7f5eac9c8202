import {
  ActionIcon,
  Anchor,
  AppShell,
  Box,
  Burger,
  Group,
  NavLink,
  Progress,
  Text,
  Tooltip,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import {
  IconBook2,
  IconBrandPython,
  IconListDetails,
  IconLogout,
  IconMoon,
  IconPlayerPlay,
  IconPuzzle,
  IconRobot,
  IconSettings,
  IconStack2,
  IconSun,
  IconTool,
} from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { Outlet, NavLink as RouterLink, ScrollRestoration, useNavigation } from 'react-router';
import { useAuth } from '../auth/auth';
import { hasUnsaved } from '../forms/unsaved';
import { sentence } from '../ui/format';
import { ConfirmLeaving, LeaveGuard } from './leave-guard';
import { Logo } from './logo';

const SECTIONS = {
  Build: [
    { to: '/tools', label: 'Tools', Icon: IconTool },
    { to: '/modules', label: 'Modules', Icon: IconBrandPython },
    { to: '/skills', label: 'Skills', Icon: IconStack2 },
    { to: '/built-ins', label: 'Built-in', Icon: IconPuzzle },
  ],
  Run: [
    { to: '/agents', label: 'Agents', Icon: IconRobot },
    { to: '/playground', label: 'Playground', Icon: IconPlayerPlay },
    { to: '/logs', label: 'Logs', Icon: IconListDetails },
  ],
  Account: [{ to: '/settings', label: 'Settings', Icon: IconSettings }],
};

export function Shell(): ReactNode {
  const [isOpen, menu] = useDisclosure();
  const isLoading = useNavigation().state === 'loading';
  return (
    <AppShell
      header={{ height: { base: 56, sm: 0 } }}
      navbar={{ width: 216, breakpoint: 'sm', collapsed: { mobile: !isOpen } }}
      padding="md"
      transitionDuration={0}
    >
      <Anchor href="#main" className="skip-link">
        Skip to content
      </Anchor>
      <AppShell.Header hiddenFrom="sm">
        <Group h="100%" px="md" justify="space-between">
          <Logo />
          <Burger opened={isOpen} onClick={menu.toggle} size="sm" aria-label="Menu" aria-expanded={isOpen} />
        </Group>
      </AppShell.Header>
      <AppShell.Navbar p="sm" aria-label="Main" visibleFrom={isOpen ? undefined : 'sm'}>
        <Box p="xs" visibleFrom="sm">
          <Logo />
        </Box>
        <Links onNavigate={menu.close} />
        <Identity />
      </AppShell.Navbar>
      <AppShell.Main id="main" tabIndex={-1}>
        {isLoading && (
          <Progress
            value={100}
            animated
            size={3}
            pos="fixed"
            top={0}
            left={0}
            right={0}
            aria-label="Loading"
            style={{ zIndex: 300 }}
          />
        )}
        <Box maw={1280} mx="auto" px={{ md: 'md' }} pt={{ sm: 'sm' }}>
          <Outlet />
        </Box>
      </AppShell.Main>
      <LeaveGuard />
      {/* Every freshly loaded page has the same key, and would inherit the last one's position. */}
      <ScrollRestoration getKey={({ key, pathname }) => key + pathname} />
    </AppShell>
  );
}

function Links({ onNavigate }: { onNavigate: () => void }): ReactNode {
  return (
    <Box flex={1} style={{ overflowY: 'auto' }} p={4} m={-4}>
      {Object.entries(SECTIONS).map(([title, links]) => (
        <Box key={title} mt="md">
          <Text size="xs" fw={600} c="dimmed" px="sm" mb={4}>
            {title}
          </Text>
          {links.map(({ to, label, Icon }) => (
            <NavLink
              key={to}
              component={RouterLink}
              to={to}
              label={label}
              leftSection={<Icon size={18} />}
              className="nav-link"
              onClick={onNavigate}
            />
          ))}
        </Box>
      ))}
      <NavLink
        href="/docs"
        target="_blank"
        label="API reference"
        leftSection={<IconBook2 size={18} />}
        className="nav-link"
      />
    </Box>
  );
}

function Identity(): ReactNode {
  const { me, signOut } = useAuth();
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  const [isAsking, setAsking] = useState(false);
  const actions = [
    {
      label: `Use the ${other} theme`,
      Icon: other === 'dark' ? IconMoon : IconSun,
      act: () => setColorScheme(other),
    },
    { label: 'Sign out', Icon: IconLogout, act: () => (hasUnsaved() ? setAsking(true) : signOut()) },
  ];
  return (
    <Group gap={4} wrap="nowrap" pt="sm" pl="xs" style={{ borderTop: '1px solid var(--line)' }}>
      <Box flex={1} miw={0}>
        <Text fw={600} truncate>
          {me.account.name}
        </Text>
        <Text size="xs" c="dimmed" truncate>
          {sentence(me.key.role)} key
        </Text>
      </Box>
      {isAsking && <ConfirmLeaving onLeave={signOut} onStay={() => setAsking(false)} />}
      {actions.map(({ label, Icon, act }, index) => (
        <Tooltip key={index} label={label}>
          <ActionIcon variant="subtle" color="gray" aria-label={label} onClick={act}>
            <Icon size={18} />
          </ActionIcon>
        </Tooltip>
      ))}
    </Group>
  );
}
