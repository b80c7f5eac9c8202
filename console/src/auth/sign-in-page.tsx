import { Button, Center, Checkbox, Code, Paper, PasswordInput, Stack, Text, Title } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { onSubmit } from '../forms/submit';
import { Logo } from '../shell/logo';
import { identify, type SignedIn } from './auth';
import { storeKey } from './stored-key';

interface Props {
  problem?: string;
  onSignedIn: (signedIn: SignedIn) => void;
}

export function SignInPage({ problem, onSignedIn }: Props): ReactNode {
  const [key, setKey] = useState('');
  const [remember, setRemember] = useState(false);
  const [error, setError] = useState(problem);
  const [isBusy, setBusy] = useState(false);
  const signIn = (): void => {
    setBusy(true);
    identify(key.trim())
      .then((signedIn) => {
        storeKey(key.trim(), remember);
        onSignedIn(signedIn);
      })
      .catch((failure: Error) => setError(failure.message))
      .finally(() => setBusy(false));
  };
  return (
    <Center component="main" mih="100dvh" p="md">
      <Stack w="100%" maw={400} gap="lg">
        <Center>
          <Logo />
        </Center>
        <Paper component="form" withBorder shadow="xs" p="xl" onSubmit={onSubmit(signIn)}>
          <Stack>
            <div>
              <Title order={1}>Sign in</Title>
              <Text c="dimmed">Build, run and watch your agents' tools.</Text>
            </div>
            <PasswordInput
              label="API key"
              autoFocus
              value={key}
              error={error}
              errorProps={{ role: 'alert' }}
              onChange={(event) => setKey(event.target.value)}
            />
            <Checkbox
              label="Stay signed in on this device"
              checked={remember}
              onChange={(event) => setRemember(event.target.checked)}
            />
            <Button type="submit" loading={isBusy}>
              Sign in
            </Button>
          </Stack>
        </Paper>
        <Text size="xs" c="dimmed" ta="center">
          The first key is printed when the service first starts. If it is lost, run{' '}
          <Code style={{ whiteSpace: 'nowrap' }}>toolyard recover-key</Code>.
        </Text>
      </Stack>
    </Center>
  );
}
