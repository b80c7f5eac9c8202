import {
  ActionIcon,
  Anchor,
  AppShell,
  Box,
  Burger,
  Group,
  Progress,
  Text,
  Tooltip,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconLogout, IconMoon, IconSun } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { Navigate, Outlet, ScrollRestoration, useLocation, useNavigation } from 'react-router';
import { useAuth, useRefusal } from '../auth/auth';
import { hasUnsaved } from '../forms/unsaved';
import { sentence } from '../ui/format';
import { ConfirmLeaving, LeaveGuard } from './leave-guard';
import { Logo } from './logo';
import { MenuLinks } from './menu-links';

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
        <MenuLinks onNavigate={menu.close} />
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
          <PageInReach />
        </Box>
      </AppShell.Main>
      <LeaveGuard />
      {/* Every freshly loaded page has the same key, and would inherit the last one's position. */}
      <ScrollRestoration getKey={({ key, pathname }) => key + pathname} />
    </AppShell>
  );
}

/** An approver's key opens the Approvals screens alone. */
function PageInReach(): ReactNode {
  const { pathname } = useLocation();
  if (!useRefusal('read') || pathname.startsWith('/approvals')) return <Outlet />;
  return <Navigate to={`/approvals${/^\/logs(\/.+)/.exec(pathname)?.[1] ?? ''}`} replace />;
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
