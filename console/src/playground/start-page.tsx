import { Button, Select, Stack, Text, TextInput } from '@mantine/core';
import { IconPlayerPlay, IconRobot } from '@tabler/icons-react';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { useAgents } from '../api/catalogue';
import { useRead } from '../api/hooks';
import { useRefusal } from '../auth/auth';
import { at, type Field, text } from '../forms/field';
import { byName } from '../forms/options';
import { Editable } from '../forms/page-form';
import { named, Rows } from '../forms/rows';
import { onSubmit } from '../forms/submit';
import { useDraft } from '../forms/use-draft';
import { Action } from '../ui/action';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { Failure, Refusal } from '../ui/notices';
import { Page, Section } from '../ui/page';
import { useAddressParams } from '../ui/use-params';
import { RecentSessions } from './recent-sessions';
import { type Pair, readNeededVariables, toEnvironment, toVariables } from './session-values';

export function StartPage(): ReactNode {
  return (
    <Page title="Playground" hint="Talk to an agent, and watch each tool call. The tools run for real.">
      <Refusal needs="sessions" />
      <Loaded query={useAgents()}>{(agents) => <ChooseAgent agents={agents} />}</Loaded>
    </Page>
  );
}

function ChooseAgent({ agents }: { agents: Schemas['Agent'][] }): ReactNode {
  const [params, setParams] = useAddressParams();
  const mayRead = !useRefusal('sessions');
  const agent = agents.find(({ id }) => id === params.agentId) ?? agents[0];
  if (!agent) {
    return (
      <Empty
        icon={IconRobot}
        title="No agent to talk to"
        hint="Create an agent and connect a tool to it. You need no model to try it."
      >
        <Button component={Link} to="/agents">
          Go to Agents
        </Button>
      </Empty>
    );
  }
  return (
    <div className="with-aside">
      <Section title="New session">
        <Select
          label="Agent"
          searchable
          allowDeselect={false}
          data={byName(agents)}
          value={agent.id}
          onChange={(agentId) => setParams({ agentId: agentId ?? '' })}
        />
        <AgentStart key={agent.id} agentId={agent.id} />
      </Section>
      {mayRead && <RecentSessions agentId={agent.id} />}
    </div>
  );
}

function AgentStart({ agentId }: { agentId: string }): ReactNode {
  const needed = useRead(['needed-variables', agentId], (client) => readNeededVariables(client, agentId));
  return <Loaded query={needed}>{(names) => <StartForm agentId={agentId} needed={names} />}</Loaded>;
}

function StartForm({ agentId, needed }: { agentId: string; needed: string[] }): ReactNode {
  const navigate = useNavigate();
  const draft = useDraft(
    { variables: needed.map((name) => ({ name, value: '' })), environment: [] as Pair[] },
    {
      save: (client, { variables, environment }) =>
        client.sessions.create({
          agentId,
          variables: toVariables(variables),
          environment: toEnvironment(environment),
        }),
      onSaved: ({ id }) => navigate(`/playground/${id}`),
    },
  );
  return (
    <form onSubmit={onSubmit(draft.save)}>
      <Stack>
        <Editable>
          <Pairs
            title="Session variables"
            hint="For parameters that come from a variable, such as the signed-in customer. A value is text, or a JSON object or array."
            noun="variable"
            field={at(draft, 'variables')}
          />
          <Pairs
            title="Environment"
            hint="Overrides the agent's, for this session only. Values are never shown again."
            noun="override"
            field={at(draft, 'environment')}
            isSecret
          />
        </Editable>
        <Failure error={draft.error} />
        <Action
          needs="sessions"
          type="submit"
          w="fit-content"
          leftSection={<IconPlayerPlay size={16} />}
          loading={draft.isSaving}
        >
          Start session
        </Action>
      </Stack>
    </form>
  );
}

interface PairsProps {
  title: string;
  hint: string;
  noun: string;
  field: Field<Pair[]>;
  isSecret?: boolean;
}

function Pairs({ title, hint, noun, field, isSecret }: PairsProps): ReactNode {
  return (
    <div>
      <Text fw={600}>{title}</Text>
      <Text size="xs" c="dimmed" mb={6}>
        {hint}
      </Text>
      <Rows field={field} noun={noun} blank={{ name: '', value: '' }}>
        {(pair) => (
          <>
            <TextInput {...named('Name')} {...text(pair, 'name')} />
            <TextInput
              {...named('Value')}
              type={isSecret ? 'password' : 'text'}
              autoComplete={isSecret ? 'new-password' : 'off'}
              {...text(pair, 'value')}
            />
          </>
        )}
      </Rows>
    </div>
  );
}
