import { Stack } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { useLocation, useNavigate, useOutletContext } from 'react-router';
import { detailsOf } from '../api/hooks';
import { at } from '../forms/field';
import { PageForm } from '../forms/page-form';
import { pickLike } from '../forms/pick-like';
import { useDraft } from '../forms/use-draft';
import { Variables } from '../forms/variables';
import { Page, Section } from '../ui/page';
import { ArgumentFields } from './argument-fields';
import { RequestFields } from './request-fields';
import { AboutFields, LimitFields } from './settings-fields';
import { TestPanel } from './test-panel';
import { NEW_HTTP_TOOL, toToolBody } from './tool-draft';
import { handOver, type Trial, usePreview } from './trial';
import { kindOf } from './kinds';

export function NewToolPage(): ReactNode {
  return (
    <Page title="New HTTP tool" parent={{ to: '/tools', label: 'Tools' }}>
      <ToolEditor />
    </Page>
  );
}

export function ToolSettingsTab(): ReactNode {
  const tool = useOutletContext<Schemas['Tool']>();
  return <ToolEditor key={tool.id} stored={tool} />;
}

function ToolEditor({ stored }: { stored?: Schemas['Tool'] }): ReactNode {
  const navigate = useNavigate();
  const handed = (useLocation().state as { trial?: Trial } | null)?.trial;
  const [trial, setTrial] = useState<Trial>(handed ?? { fields: {}, environment: {} });
  const draft = useDraft(pickLike(NEW_HTTP_TOOL, stored ?? NEW_HTTP_TOOL), {
    save: (client, value) =>
      stored ? client.tools.update(stored.id, toToolBody(value)) : client.tools.create(toToolBody(value)),
    notice: stored ? 'Tool saved' : 'Tool created',
    reread: (saved) => pickLike(NEW_HTTP_TOOL, saved),
    onSaved: (saved) =>
      stored
        ? undefined
        : navigate(`/tools/${saved.id}/settings`, {
            replace: true,
            state: { trial: handOver(trial, saved) },
          }),
  });
  const preview = usePreview(draft.value, trial, stored?.id);
  // A fault in a template shows beside its field as it is typed. A row that has no name yet is no fault until the save.
  const live =
    detailsOf(preview.error).issues?.filter(({ path }) => path.at(-1) !== 'name' && path.at(-1) !== 'key') ??
    [];
  const tool = { ...draft, issues: draft.issues.length > 0 ? draft.issues : live };
  const { isRequest, hasFixedArguments } = kindOf(draft.value);
  return (
    <div className="with-aside">
      <PageForm draft={draft} submit={stored ? undefined : 'Create tool'}>
        <Section title="About">
          <AboutFields tool={tool} />
        </Section>
        {isRequest && <RequestFields tool={tool} />}
        <ArgumentFields field={at(tool, 'arguments')} isFromCode={hasFixedArguments} />
        <Section title="Environment" hint="Values that the model never sees, such as keys and base URLs.">
          <Variables field={at(tool, 'environment')} hasSource />
        </Section>
        <Section title="Limits">
          <LimitFields tool={tool} retries={isRequest ? tool : undefined} />
        </Section>
      </PageForm>
      <Stack>
        <TestPanel draft={draft} toolId={stored?.id} trial={trial} onChange={setTrial} preview={preview} />
      </Stack>
    </div>
  );
}
