import type { AnyDefinition } from '../catalog/tools/callable.js';
import type { Issue } from '../common/issue.js';
import { isJsonObject, type Json, type JsonObject } from '../common/json.js';
import { aliasesOf, withAliases } from '../conversations/declare-tool.js';
import type { Context } from '../platform/auth/context.js';
import { Masker } from '../platform/secrets/masker.js';
import { secretsWithin } from '../platform/secrets/named-secrets.js';
import { looksSecret } from '../platform/secrets/variables.js';
import type { RunRequest } from '../run-store/run-request.js';
import { compileArguments, type CompiledArguments, readArguments } from '../templates/compile-arguments.js';
import { findNamedValues } from '../templates/named-values.js';
import { isSecretPlace } from '../templates/secret-names.js';
import { MASK } from '../templates/secret-places.js';
import { isSet, WITHHELD } from '../templates/withheld.js';
import type { Call } from '../tool-kinds/executor.js';
import { RunFailure } from '../tool-kinds/run-failure.js';

const compiled = new WeakMap<AnyDefinition, CompiledArguments>();

/** What checking a request has shown. */
export interface Checked {
  /** The arguments as the log may show them. */
  input: Json;
  /** The call to make, or why there is none. */
  call: Call | RunFailure;
}

/** Checks a request's arguments and gathers its variables. The masker learns the secrets among both. */
export function checkCall(
  ctx: Context,
  request: RunRequest,
  runId: string,
  masker: Masker,
  defaults?: JsonObject,
): Checked {
  const { tool, origin } = request;
  const secretArguments = [...tool.definition.secretArguments, ...(request.secretBound ?? [])];
  const { variables, secretVariables } = readVariables(request, masker);
  const aliases = origin.agent || origin.parentRunId ? aliasesOf(tool.definition.arguments) : undefined;
  const { input, values, issues } = checkArguments(request, secretArguments, masker, aliases, defaults);

  const failure = findFailure(request, issues, aliases) ?? findWithheld(values);
  const secretNames = new Set([...secretArguments, ...secretVariables]);
  return {
    input,
    call: failure ?? { ctx, request, arguments: values, variables, runId, secretNames, aliases, masker },
  };
}

function findFailure(
  { tool, origin, refusal }: RunRequest,
  issues: Issue[],
  aliases?: ReadonlyMap<string, string>,
): RunFailure | undefined {
  if (refusal) return new RunFailure(refusal.code, refusal.message);
  if (issues.length > 0) return RunFailure.of('invalid_arguments', withAliases(issues, aliases));
  if (tool.status === 'ACTIVE' || origin.trigger === 'TEST') return undefined;
  return new RunFailure('tool_unavailable', `${tool.callName} is ${tool.status.toLowerCase()}`);
}

function findWithheld(values: ReadonlyMap<string, Json>): RunFailure | undefined {
  for (const [name, value] of values)
    if (value === WITHHELD) return RunFailure.lacking(`The argument "${name}"`, [name]);
  return undefined;
}

function checkArguments(
  request: RunRequest,
  secretNames: string[],
  masker: Masker,
  aliases?: ReadonlyMap<string, string>,
  defaults?: JsonObject,
): { input: Json; values: Map<string, Json>; issues: Issue[] } {
  const given = readArguments(request.arguments);
  if (typeof given === 'string') {
    const issues = [{ path: [], message: given, code: 'invalid_json' }];
    return { input: showUnread(request.arguments, secretNames.length > 0), values: new Map(), issues };
  }

  const named = aliases?.size ? rename(given, aliases) : given;
  const all = request.bound ? { ...named, ...request.bound } : named;
  const { values, issues: invalid } = compile(request.tool.definition).check(all, request.takesNull);
  if (defaults) addDefaults(values, defaults, request.tool.definition);
  for (const name of secretNames) masker.add(values.get(name) ?? all[name]);
  for (const [name, value] of values) {
    // A caller's own text may be code or prose about passwords, which masking would damage in results.
    const membersOnly = Object.hasOwn(named, name);
    if (typeof value === 'object' || !membersOnly) masker.addSome(secretsWithin(value, { membersOnly }));
  }

  const overrides = Object.keys(request.bound ?? {}).filter((name) => Object.hasOwn(named, name));
  const issues = [...overrides.map(refuseOverride), ...invalid];
  // A refused call is logged as it was made, with any stray argument that looks like a secret hidden.
  const isStray = (name: string): boolean => !values.has(name) && isSecretPlace(name);
  const input =
    issues.length > 0
      ? hide(hideDeep({ ...all, ...named }, secretNames), isStray)
      : hide(Object.fromEntries(values), (name) => secretNames.includes(name));
  return { input, values, issues };
}

/** A default that its own schema would refuse is left for the code to apply. */
function addDefaults(values: Map<string, Json>, defaults: JsonObject, definition: AnyDefinition): void {
  const { values: checked, issues } = compile(definition).check(defaults);
  for (const [name, value] of checked)
    if (value !== null && !values.has(name) && !issues.some(({ path }) => path[0] === name))
      values.set(name, value);
}

function compile(definition: AnyDefinition): CompiledArguments {
  if (!compiled.has(definition)) compiled.set(definition, compileArguments(definition.arguments));
  return compiled.get(definition) as CompiledArguments;
}

function readVariables(
  { tool, supplied = [] }: RunRequest,
  masker: Masker,
): { variables: Map<string, string>; secretVariables: string[] } {
  const variables = new Map<string, string>();
  const secretVariables: string[] = [];
  for (const { name, source, value: own, secret } of tool.definition.environment) {
    const given = source === 'AGENT' ? supplied.find((variable) => variable.name === name) : undefined;
    const value = isSet(given?.value) ? given.value : own;
    if (!isSet(value)) continue;
    variables.set(name, value);
    if (!secret && !given?.secret && !(given && looksSecret('', value))) continue;
    secretVariables.push(name);
    masker.add(value);
  }
  return { variables, secretVariables };
}

// In text that cannot be parsed, there is no telling where a secret stands.
function showUnread(given: Json | undefined, mayHoldSecret: boolean): Json {
  if (mayHoldSecret) return MASK;
  if (typeof given !== 'string') return null;
  return findNamedValues(given).some(({ secrecy }) => secrecy === 'CERTAIN') ? MASK : given.toWellFormed();
}

function hide(input: JsonObject, isSecret: (name: string) => boolean): JsonObject {
  if (!Object.keys(input).some(isSecret)) return input;
  return Object.fromEntries(
    Object.entries(input).map(([name, value]) => [name, isSecret(name) ? MASK : value]),
  );
}

// A model may wrap its arguments in an object of its own, which puts a secret one level down.
function hideDeep<T extends Json>(value: T, names: string[]): T {
  if (names.length === 0) return value;
  if (Array.isArray(value)) return value.map((item) => hideDeep(item, names)) as T;
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, names.includes(name) ? MASK : hideDeep(item, names)]),
  ) as T;
}

function rename(input: JsonObject, aliases: ReadonlyMap<string, string>): JsonObject {
  return Object.fromEntries(Object.entries(input).map(([name, value]) => [aliases.get(name) ?? name, value]));
}

function refuseOverride(name: string): Issue {
  return {
    path: [name],
    message: `"${name}" is set for you and cannot be given. Leave it out`,
    code: 'bound',
  };
}
