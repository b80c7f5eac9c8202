import { Button, Stack, Stepper, Text } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useState } from 'react';
import { useNavigate, useParams } from 'react-router';
import { useModule } from '../api/catalogue';
import { WithHistoryTab } from '../changes/history-views';
import { at } from '../forms/field';
import { SaveBar, whyNotSave } from '../forms/page-form';
import { useUndo } from '../forms/undo';
import { Action } from '../ui/action';
import { Confirm } from '../ui/confirm';
import { Loaded } from '../ui/loaded';
import { Failure, Refusal, Warnings } from '../ui/notices';
import { Page } from '../ui/page';
import { useAddressParams } from '../ui/use-params';
import { AlertsPanel } from './alerts-panel';
import { CodeStep, type Place } from './code-step';
import { ConnectStep } from './connect-step';
import { FunctionsStep } from './functions-step';
import { findLostTools } from './module-draft';
import { ModuleFields } from './module-fields';
import { ReviewStep } from './review-step';
import { useModuleDraft } from './use-module-draft';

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
  const { draft, analysis, saveWithCare, isSaving, checkError, breakage } = useModuleDraft(stored, {
    onSaved: ({ id }) =>
      !stored || step === 'review' ? navigate(`/modules/${id}?step=connect`, { replace: true }) : undefined,
    onRefused: ([first]) => first && setParams({ step: first[0] === 'files' ? 'code' : 'functions' }),
  });
  const files = at(draft, 'files');
  // Kept here, so that a removed file can be brought back after a look at another step.
  const undo = useUndo(files);
  const lost = findLostTools(draft.value, analysis);
  const show = (file?: string, line = 1): void => {
    const found = draft.value.files.findIndex(({ name }) => name === file);
    if (found >= 0) setPlace({ index: found, jumpTo: { line } });
    else scrollTo({ top: 0 });
    setParams({ step: found >= 0 ? 'code' : 'functions' });
  };
  const go = (to: number): void => {
    setParams({ step: steps[to] });
    scrollTo({ top: 0 });
  };
  const hasErrors = analysis.alerts?.some(({ severity }) => severity === 'ERROR');
  const blocked =
    (hasErrors && 'Fix the errors in the code first.') ||
    (lost.length > 0 && 'A tool has lost its function. See the Functions step.') ||
    whyNotSave(draft);
  const alerts = <AlertsPanel analysis={analysis} lost={lost} build={stored?.build} onShow={show} />;
  return (
    <Page title={stored?.name ?? 'New Python module'} parent={{ to: '/modules', label: 'Modules' }}>
      <WithHistoryTab type="MODULE" id={stored?.id}>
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
        {step === 'connect' && stored ? (
          <>
            {(stored.build.status !== 'READY' || stored.alerts.length > 0) && alerts}
            <ConnectStep module={stored} />
          </>
        ) : (
          <div className="with-aside">
            <Stack>
              {step === 'code' && (
                <CodeStep
                  files={files}
                  undo={undo}
                  alerts={analysis.alerts}
                  place={place}
                  onPlace={setPlace}
                />
              )}
              {step === 'functions' && <FunctionsStep tools={at(draft, 'tools')} analysis={analysis} />}
              {step === 'review' && <ReviewStep draft={draft} />}
            </Stack>
            <Stack>
              {alerts}
              {step === 'functions' && <ModuleFields module={draft} moduleId={stored?.id} onShow={show} />}
            </Stack>
          </div>
        )}
        {breakage && (
          <Confirm
            title="This would break other modules"
            confirm="Save anyway"
            onConfirm={breakage.proceed}
            onCancel={breakage.cancel}
          >
            <Text>They import this one, and their tools may fail from the next call.</Text>
            <Warnings warnings={breakage.warnings} />
          </Confirm>
        )}
        <Failure error={checkError} />
        <SaveBar draft={draft}>
          {index > 0 && (
            <Button variant="default" onClick={() => go(index - 1)}>
              Back
            </Button>
          )}
          {(step === 'review' || (stored && draft.isDirty)) && (
            <Action
              variant={step === 'review' ? 'filled' : 'default'}
              loading={isSaving}
              blocked={blocked}
              onClick={saveWithCare}
            >
              Save module
            </Action>
          )}
          {index < 2 && <Button onClick={() => go(index + 1)}>Next</Button>}
          {step === 'connect' && <Button onClick={() => void navigate('/tools')}>Done</Button>}
        </SaveBar>
      </WithHistoryTab>
    </Page>
  );
}
