import type { ArgumentInput, ToolDraft } from '../../catalog/tools/tool.js';
import { looksSecret } from '../../platform/secrets/variables.js';
import type { Argument, Variable } from '../../templates/definition.js';
import { isSecretPlace } from '../../templates/secret-names.js';
import type { ToolKind } from '../tool-kind.js';
import { findWaivedGuards } from './code-guards.js';
import type { PythonDefinition } from './python-kind.js';

/** What people have set on a Python tool. The rest follows from its code, which is kept with its module. */
export function unbuildPythonTool(
  tool: ToolDraft<PythonDefinition>,
): ReturnType<ToolKind<PythonDefinition>['unbuild']> {
  const { description, definition } = tool;
  const { moduleId, file, function: name, fromCode } = definition;
  const isFromCode = ({ name, source, value, secret }: Variable): boolean =>
    fromCode.variables.includes(name) &&
    source === 'AGENT' &&
    value === undefined &&
    secret === looksSecret(name);
  return {
    description: description === fromCode.description ? undefined : description,
    moduleId,
    file,
    function: name,
    waivedGuards: findWaivedGuards(tool),
    arguments: definition.arguments.flatMap((argument) => ownPartOf(argument, definition)),
    environment: definition.environment.filter((variable) => !isFromCode(variable)),
  };
}

function ownPartOf(
  { name, description = '', defaultValue, secret = false }: Argument,
  { fromCode }: PythonDefinition,
): ArgumentInput[] {
  const own = {
    description: description === (fromCode.arguments[name] ?? '') ? undefined : description,
    defaultValue,
    secret: secret === isSecretPlace(name) ? undefined : secret,
  };
  return Object.values(own).some((value) => value !== undefined) ? [{ name, ...own }] : [];
}
