import { messageOf } from '../common/errors.js';
import type { Issue } from '../common/issue.js';
import {
  isDeeperThan,
  isJsonObject,
  isWellFormedJson,
  type Json,
  type JsonObject,
  MAX_JSON_DEPTH,
  parseJson,
  tryParseJson,
} from '../common/json.js';
import { FILE_ID, isFileUrl } from './body-files.js';
import type { Argument, DataType } from './definition.js';
import { compileSchema } from './json-schema.js';
import { hasType, meansNothing, mendValue, typeOf, typesOf } from './mend-value.js';
import { WITHHELD } from './withheld.js';

export interface CheckedArguments {
  /** Mended, with defaults, and without what was omitted. */
  values: Map<string, Json>;
  issues: Issue[];
}

export interface CompiledArguments {
  /** Reasons to refuse the declarations. */
  issues: Issue[];
  /** With `takesNull`, a required argument may be `null` whatever its type. */
  check(input: JsonObject, takesNull?: boolean): CheckedArguments;
}

type Check = (given: Json | undefined) => { value?: Json; problems: string[] };

/** The whole JSON Schema of an argument: its `dataType`, narrowed by its `schema`. */
export function schemaOf({ dataType, schema = {} }: Argument): JsonObject {
  if (dataType === 'ANY' || schema.type !== undefined) return schema;
  const type = jsonTypeOf(dataType);
  return { type: typesOf(schema).includes('null') ? [type, 'null'] : type, ...schema };
}

/** A file is given as its handle or its URL. */
function jsonTypeOf(dataType: DataType): string {
  return dataType === 'FILE' ? 'string' : dataType.toLowerCase();
}

/** Reads arguments as a model hands them over: an object, JSON text, or nothing. A string back is the problem. */
export function readArguments(input: Json | undefined): JsonObject | string {
  let value: Json = input ?? {};
  try {
    // Some models encode their arguments twice.
    for (let layer = 0; layer < 2 && typeof value === 'string'; layer++) value = readLayer(value, layer);
  } catch {
    return 'The arguments are not valid JSON, and may have been cut off. Send them again as one complete JSON object';
  }
  if (Array.isArray(value) && value.length === 0) return {};
  if (isDeeperThan(value, MAX_JSON_DEPTH))
    return `The arguments are nested deeper than ${MAX_JSON_DEPTH} levels`;
  return isJsonObject(value)
    ? value
    : `The arguments must be a JSON object, not ${withArticle(typeOf(value))}`;
}

function readLayer(written: string, layer: number): Json {
  const text = written.trim();
  if (text === 'None' || meansNothing(text, { type: 'object' })) return {};
  const isFenced = text.length > 6 && text.startsWith('```') && text.endsWith('```');
  const json = isFenced ? text.slice(3, -3).replace(/^json/i, '') : text;
  return layer === 0 ? parseJson(json) : (tryParseJson(json) ?? written);
}

export function compileArguments(declared: Argument[]): CompiledArguments {
  const issues: Issue[] = [];
  const checks = new Map<string, Check>();
  for (const [index, argument] of declared.entries()) {
    const refuse = (field: string, message: string): void => {
      issues.push({ path: ['arguments', index, field], message, code: 'invalid_argument' });
    };
    if (checks.has(argument.name)) refuse('name', `Argument "${argument.name}" is declared twice`);
    try {
      checks.set(argument.name, compileArgument(argument, refuse));
    } catch (error) {
      const problem = ` has a schema that cannot be used: ${messageOf(error)}`;
      refuse('schema', `Argument "${argument.name}"${problem}`);
      checks.set(argument.name, () => ({ problems: [problem] }));
    }
  }

  return {
    issues,
    check(input, takesNull = false) {
      const checked: CheckedArguments = { values: new Map(), issues: [] };
      for (const [name, check] of checks) {
        const given = Object.hasOwn(input, name) ? input[name] : undefined;
        const { value, problems } = check(given);
        if (value !== undefined) checked.values.set(name, value);
        if (takesNull && given === null && problems.length > 0) checked.values.set(name, null);
        else checked.issues.push(...toIssues(name, problems));
      }
      for (const name of Object.keys(input)) {
        if (!checks.has(name)) checked.issues.push(...toIssues(name, [' is not an argument of this tool']));
      }
      return checked;
    },
  };
}

function compileArgument(argument: Argument, refuse: (field: string, message: string) => void): Check {
  const { name, dataType, required, defaultValue } = argument;
  const schema = schemaOf(argument);
  const types = typesOf(schema);
  const own = dataType === 'NUMBER' ? ['number', 'integer', 'null'] : [jsonTypeOf(dataType), 'null'];
  if (dataType !== 'ANY' && !types.every((type) => own.includes(type))) {
    refuse('schema', `The schema of "${name}" names a type other than its dataType, ${dataType}`);
  }
  const validate = argument.schema ? compileSchema(schema) : undefined;
  const takesNull = types.includes('null') || (types.length === 0 && required && defaultValue === undefined);

  const checkValue = (given: Json): ReturnType<Check> => {
    // The call is refused for the secret that it lacks, which says more than its type would.
    if (given === WITHHELD) return { value: given, problems: [] };
    const value = dataType === 'FILE' && typeof given === 'string' ? given.trim() : mendValue(given, schema);
    if (!hasType(value, types)) {
      const wanted = [...new Set(types)].map(withArticle).join(' or ');
      return { problems: [` must be ${wanted}, not ${withArticle(typeOf(value))}`] };
    }
    if (isDeeperThan(value, MAX_JSON_DEPTH))
      return { problems: [` is nested deeper than ${MAX_JSON_DEPTH} levels`] };
    if (!isWellFormedJson(value))
      return { problems: [' holds half of a surrogate pair, which is not valid Unicode'] };
    if (dataType === 'FILE' && typeof value === 'string' && !FILE_ID.test(value) && !isFileUrl(value))
      return { problems: [" must be a file's handle, such as file_1a2b…, or an http or https URL"] };
    const problems = validate?.(value).map(
      ({ pointer, message }) => `${pointer && ` at ${pointer}`} ${message}`,
    );
    return { value, problems: problems ?? [] };
  };

  const fallback = defaultValue === undefined ? undefined : checkValue(readDefault(defaultValue, argument));
  for (const problem of fallback?.problems ?? [])
    refuse('defaultValue', `The default of "${name}"${problem}`);

  return (given) => {
    const checked = given !== undefined && (given !== null || takesNull) ? checkValue(given) : undefined;
    // An empty date is a field left blank. A `minLength` or a `pattern` is there to refuse empty text.
    const isBlank = (): boolean =>
      (given === '' && 'format' in schema && !('minLength' in schema || 'pattern' in schema)) ||
      meansNothing(given ?? null, dataType === 'FILE' ? { type: 'object' } : schema);
    if (checked && (checked.problems.length === 0 || required || !isBlank())) return checked;
    return fallback ?? { problems: required ? [' is required'] : [] };
  };
}

export function readDefault(text: string, { dataType }: Argument): Json {
  const read = dataType === 'STRING' ? undefined : tryParseJson(text);
  return read === undefined ? text : read;
}

function toIssues(name: string, problems: string[]): Issue[] {
  return problems.map((problem) => ({ path: [name], message: `"${name}"${problem}`, code: 'invalid_value' }));
}

function withArticle(type: string): string {
  return type === 'null' ? type : `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}`;
}
