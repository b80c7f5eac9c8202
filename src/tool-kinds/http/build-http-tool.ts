import { markSecrets } from '../../catalog/tools/mark-secrets.js';
import { mergeArguments, mergeEnvironment, withRenamedArguments } from '../../catalog/tools/merge-inputs.js';
import { warnOfOnce } from '../../catalog/tools/once.js';
import { checkSettings, mergeSettings } from '../../catalog/tools/settings.js';
import { DEFAULT_SETTINGS, type ToolDraft, type ToolInput } from '../../catalog/tools/tool.js';
import { applyChanges } from '../../common/changes.js';
import type { Issue } from '../../common/issue.js';
import { refuseIfAny } from '../../platform/errors/errors.js';
import { compileArguments } from '../../templates/compile-arguments.js';
import { compileRequest } from '../../templates/compile-request.js';
import type { Inputs, Parameter, RequestTemplate } from '../../templates/definition.js';
import { findSecrets } from '../../templates/secret-places.js';
import { fieldsBeyond, refuseFields } from '../kind-fields.js';
import type { HttpDefinition, ParameterInput } from './http-kind.js';
import { checkReplyRules, mergeReplyRules } from './reply-rules.js';

export const EMPTY_REQUEST: RequestTemplate = {
  method: 'GET',
  url: '',
  headers: [],
  queryParams: [],
  body: null,
  form: null,
};

const FOREIGN_FIELDS = fieldsBeyond([
  ...(Object.keys(EMPTY_REQUEST) as (keyof RequestTemplate)[]),
  'errorWhen',
  'errorFilter',
  'exposeHeaders',
]);

/**
 * Applies a write to an HTTP tool, or makes a new one, and throws every reason to refuse it.
 * Compiling schemas is most of the cost, so the importer, which writes its own, leaves that to the first call.
 */
export function buildHttpTool(
  current: ToolDraft<HttpDefinition> | undefined,
  input: ToolInput,
  { schemasAreSound = false } = {},
): ToolDraft<HttpDefinition> {
  const before = current && withRenamedArguments(current.definition, input.arguments ?? []);
  const settings = mergeSettings(DEFAULT_SETTINGS, current, input);
  const template = applyChanges(EMPTY_REQUEST, before, {
    ...input,
    headers: input.headers && input.headers.map(({ key, value }) => ({ key, value })),
    queryParams: input.queryParams && input.queryParams.map(toParameter),
    form: input.form && input.form.map(toParameter),
  });
  const isMethodUnsaid = input.method === null || !(input.method ?? before);
  if (isMethodUnsaid && (template.body || template.form?.length)) template.method = 'POST';
  const rules = mergeReplyRules(before, input);
  const inputs: Inputs = {
    arguments: mergeArguments(input.arguments, before),
    environment: mergeEnvironment(input.environment, before?.environment),
  };
  const unmarked: HttpDefinition = {
    type: 'API_CALL',
    ...template,
    ...rules,
    ...inputs,
    secretArguments: [],
    warnings: [],
  };
  const definition = markSecrets(unmarked, findSecrets(unmarked).names, before);
  const request = compileRequest(definition, settings.credentialId !== null);
  refuseIfAny([
    ...refuseFields(input, [...FOREIGN_FIELDS, 'usesToolIds'], 'an API_CALL tool'),
    ...checkReplyRules(rules),
    ...checkSettings(settings, inputs.arguments),
    ...findSharedNames(inputs),
    ...(schemasAreSound ? [] : compileArguments(inputs.arguments).issues),
    ...request.issues,
  ]);

  return {
    ...settings,
    definition: { ...definition, warnings: [...request.warnings, ...warnOfOnce(settings.once)] },
  };
}

function toParameter({ key, value, style, explode }: ParameterInput): Parameter {
  return { key, value, style: style ?? undefined, explode: explode ?? undefined };
}

function findSharedNames(inputs: Inputs): Issue[] {
  return inputs.environment.flatMap(({ name }, index) => {
    if (!inputs.arguments.some((argument) => argument.name === name)) return [];
    const message = `"${name}" cannot be both an argument and an environment variable`;
    return { path: ['environment', index, 'name'], message, code: 'invalid_variable' };
  });
}
