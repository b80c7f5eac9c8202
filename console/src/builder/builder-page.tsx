import { Button, Stack, Stepper } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { useNavigate, useParams } from 'react-router';
import { useModule } from '../api/catalogue';
import { at } from '../forms/field';
import { SaveBar } from '../forms/page-form';
import { useDraft } from '../forms/use-draft';
import { Action } from '../ui/action';
import { Loaded } from '../ui/loaded';
import { Refusal } from '../ui/notices';
import { Page } from '../ui/page';
import { useAddressParams } from '../ui/use-params';
import { AlertsPanel } from './alerts-panel';
import { CodeStep, type Place } from './code-step';
import { ConnectStep } from './connect-step';
import { FunctionsStep } from './functions-step';
import { NEW_MODULE, toModuleBody, toModuleDraft, useAnalysis } from './module-draft';
import { ModuleFields } from './module-fields';
import { ReviewStep } from './review-step';

const STEPS = ['code', 'functions', 'review', 'connect'];

export function NewModulePage(): ReactNode {
  return <Builder />;
}

export function ModulePage(): ReactNode {
  const query = useModule(Number(useParams().moduleId));
  return <Loaded query={query}>{(module) => <Builder key={module.id} stored={module} />}</Loaded>;
}

function Builder({ stored }: { stored?: Schemas['Module'] }): ReactNode {
  const navigate = useNavigate();
  const [params, setParams] = useAddressParams();
  const steps = stored ? STEPS : STEPS.slice(0, -1);
  const index = Math.max(0, steps.indexOf(params.step ?? ''));
  const step = steps[index];
  const [place, setPlace] = useState<Place>({ index: 0 });
  const draft = useDraft(stored ? toModuleDraft(stored) : NEW_MODULE, {
    save: (client, value): Promise<Schemas['Module']> => {
      const body = toModuleBody(value, analysis.functions);
      return stored ? client.modules.update(stored.id, body) : client.modules.create(body);
    },
    notice: 'Module saved',
    reread: toModuleDraft,
    onSaved: ({ id }) =>
      !stored || step === 'review' ? navigate(`/modules/${id}?step=connect`, { replace: true }) : undefined,
    onRefused: ([first]) => first && setParams({ step: first.path[0] === 'files' ? 'code' : 'functions' }),
  });
  const analysis = useAnalysis(draft.value, stored);
  const show = (file: string, line = 1): void => {
    const found = draft.value.files.findIndex(({ name }) => name === file);
    if (found >= 0) setPlace({ index: found, jumpTo: { line } });
    setParams({ step: found >= 0 ? 'code' : 'functions' });
  };
  const go = (to: number): void => {
    setParams({ step: steps[to] });
    scrollTo({ top: 0 });
  };
  const hasErrors = analysis.alerts?.some(({ severity }) => severity === 'ERROR');
  return (
    <Page title={stored?.name ?? 'New Python module'} parent={{ to: '/modules', label: 'Modules' }}>
      <Stepper size="xs" active={index} onStepClick={go} className="builder-steps">
        <Stepper.Step label="Code" />
        <Stepper.Step label="Functions" />
        <Stepper.Step label="Review" />
        <Stepper.Step
          label="Connect"
          description="Optional"
          disabled={!stored}
          allowStepSelect={Boolean(stored)}
        />
      </Stepper>
      <Refusal needs="edit" />
      <div className="with-aside">
        <Stack>
          {step === 'code' && (
            <CodeStep files={at(draft, 'files')} alerts={analysis.alerts} place={place} onPlace={setPlace} />
          )}
          {step === 'functions' && <FunctionsStep tools={at(draft, 'tools')} analysis={analysis} />}
          {step === 'review' && <ReviewStep module={draft.value} functions={analysis.functions} />}
          {step === 'connect' && stored && <ConnectStep module={stored} />}
        </Stack>
        <Stack>
          <AlertsPanel analysis={analysis} build={stored?.build} onShow={show} />
          {step === 'functions' && <ModuleFields module={draft} moduleId={stored?.id} onShow={show} />}
        </Stack>
      </div>
      <SaveBar draft={draft}>
        {index > 0 && (
          <Button variant="default" onClick={() => go(index - 1)}>
            Back
          </Button>
        )}
        {(step === 'review' || (stored && draft.isDirty)) && (
          <Action
            variant={step === 'review' ? 'filled' : 'default'}
            loading={draft.isSaving}
            blocked={hasErrors && 'Fix the errors in the code first.'}
            onClick={() => draft.save()}
          >
            Save module
          </Action>
        )}
        {index < 2 && <Button onClick={() => go(index + 1)}>Next</Button>}
        {step === 'connect' && <Button onClick={() => void navigate('/tools')}>Done</Button>}
      </SaveBar>
    </Page>
  );
}
