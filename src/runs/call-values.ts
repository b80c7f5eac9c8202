import type { Definition } from '../catalog/tools/tool.js';
import type { Issue } from '../common/issue.js';
import { isJsonObject, type Json, type JsonObject } from '../common/json.js';
import { secretsWithin } from '../platform/secrets/named-secrets.js';
import { looksSecret } from '../platform/secrets/variables.js';
import {
  compileArguments,
  type CompiledArguments,
  readArguments,
} from '../templates/compile-arguments.js';
import { findNamedValues } from '../templates/named-values.js';
import { isSecretPlace } from '../templates/secret-names.js';
import { MASK } from '../templates/secret-places.js';
import type { Trace } from './job.js';
import { RunFailure } from '../tool-kinds/run-failure.js';
import type { CallValues, ToolCall } from './tool-call.js';

const compiled = new WeakMap<Definition, CompiledArguments>();

/** Checks a call's arguments and gathers its variables, telling the trace its input and its secrets. */
export function readValues(call: ToolCall, trace: Trace): CallValues {
  const { definition } = call.tool;
  const secretArguments = [...definition.secretArguments, ...(call.secretBound ?? [])];
  const secretNames = new Set(secretArguments);
  const variables = readVariables(call, secretNames, trace);

  if (!compiled.has(definition)) compiled.set(definition, compileArguments(definition.arguments));
  const values = checkCall(call, compiled.get(definition) as CompiledArguments, secretArguments, trace);
  return { arguments: values, variables, secretNames };
}

/** Gives the checked arguments, or throws the call's refusal. Either way the trace gets the input to log. */
export function checkCall(
  call: Pick<ToolCall, 'arguments' | 'aliases' | 'bound' | 'refusal' | 'takesNull'>,
  declared: CompiledArguments,
  secretNames: string[],
  trace: Trace,
): Map<string, Json> {
  const given = readArguments(call.arguments);
  if (typeof given === 'string') {
    trace.input = showUnread(call.arguments, secretNames.length > 0);
    throw (
      call.refusal ?? RunFailure.of('invalid_arguments', [{ path: [], message: given, code: 'invalid_json' }])
    );
  }

  const named = call.aliases?.size ? rename(given, call.aliases) : given;
  const input = call.bound ? { ...named, ...call.bound } : named;
  const { values, issues } = declared.check(input, call.takesNull);
  for (const name of secretNames) trace.masker.add(values.get(name) ?? input[name]);

  for (const [name, value] of values) {
    // A caller's own text may be code or prose about passwords, which masking would damage in results.
    const membersOnly = Object.hasOwn(named, name);
    if (typeof value === 'object' || !membersOnly)
      trace.masker.addSome(secretsWithin(value, { membersOnly }));
  }
  const overrides = Object.keys(call.bound ?? {}).filter((name) => Object.hasOwn(named, name));
  const problems = [...overrides.map(refuseOverride), ...issues];
  // A refused call is logged as it was made, with any stray argument that looks like a secret hidden.
  const isStray = (name: string): boolean => !values.has(name) && isSecretPlace(name);
  trace.input =
    problems.length > 0
      ? hide(hideDeep({ ...input, ...named }, secretNames), isStray)
      : hide(Object.fromEntries(values), (name) => secretNames.includes(name));

  if (call.refusal) throw call.refusal;
  if (problems.length > 0) throw RunFailure.of('invalid_arguments', withAliases(problems, call.aliases));
  return values;
}

function readVariables(
  { tool, supplied = [] }: ToolCall,
  secretNames: Set<string>,
  trace: Trace,
): Map<string, string> {
  const variables = new Map<string, string>();
  for (const { name, source, value: own, secret } of tool.definition.environment) {
    const given = source === 'AGENT' ? supplied.find((variable) => variable.name === name) : undefined;
    const value = given?.value ?? own;
    if (value === undefined) continue;
    variables.set(name, value);
    if (!secret && !given?.secret && !(given && looksSecret('', value))) continue;
    secretNames.add(name);
    trace.masker.add(value);
  }
  return variables;
}

/** Throws where one of these variables has no value. */
export function requireVariables(names: string[], { variables }: CallValues): void {
  const issues = names
    .filter((name) => !variables.has(name))
    .map((name) => ({
      path: [name],
      message: `The environment variable ${name} has no value`,
      code: 'missing',
    }));
  if (issues.length > 0) throw RunFailure.of('missing_environment', issues);
}

/** The arguments of a call that no tool's declarations apply to, as the log may show them. */
export function showUndeclared(given: Json | undefined): Json {
  const read = readArguments(given);
  return isJsonObject(read) ? hide(read, isSecretPlace) : showUnread(given, false);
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

/** Names each argument as the model knows it. */
export function withAliases(issues: Issue[], aliases: ToolCall['aliases']): Issue[] {
  const shownAs = new Map([...(aliases ?? [])].map(([alias, real]) => [real, alias]));
  return issues.map((issue) => {
    const name = String(issue.path[0]);
    const alias = shownAs.get(name);
    return alias
      ? { ...issue, path: [alias], message: issue.message.replace(`"${name}"`, `"${alias}"`) }
      : issue;
  });
}
