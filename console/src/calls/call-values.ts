import type { Schemas } from '@toolyard/sdk';
import { toText, tryJson } from '../ui/format';

/** One argument, from a tool's declaration or from the schema that a model sees. */
export interface Input {
  name: string;
  type: string;
  required: boolean;
  description?: string;
  choices?: string[];
  byDefault?: string;
  secret?: boolean;
}

/** What a person typed for each argument, or for all of them at once as `json`. */
export interface Typed {
  fields: Record<string, string>;
  json?: string;
}

type Schema = Record<string, unknown>;

export function fromSchema(name: string, schema: Schema, required: boolean): Input {
  const types = [schema.type].flat().filter((type) => type !== 'null');
  const type = types.length === 1 && typeof types[0] === 'string' ? types[0] : 'any';
  const choices = Array.isArray(schema.enum) ? schema.enum.map((choice) => toText(choice, 0)) : undefined;
  return {
    name,
    type,
    required,
    description: typeof schema.description === 'string' ? schema.description : undefined,
    choices: choices ?? (type === 'boolean' ? ['true', 'false'] : undefined),
    byDefault: schema.default === undefined ? undefined : toText(schema.default, 0),
  };
}

export function fromArgument({
  name,
  dataType,
  description,
  schema,
  required,
  defaultValue,
  hasValue,
  secret,
}: Schemas['Argument']): Input {
  const hasDefault = typeof defaultValue === 'string' || Boolean(hasValue);
  const whole = {
    type: dataType.toLowerCase(),
    ...schema,
    description,
    default: defaultValue ?? schema?.default,
  };
  return { ...fromSchema(name, whole, required !== false && !hasDefault), secret: secret ?? undefined };
}

export const typedFor = ({ fields }: Typed, name: string): string =>
  (Object.hasOwn(fields, name) && fields[name]) || '';

/** JSON text in which numbers keep their digits as typed. What is not JSON goes as a string, for the server to judge. */
export function toJsonText(
  inputs: Input[],
  typed: Typed,
  fallback: (input: Input) => string = () => '',
): string {
  if (typed.json !== undefined) return typed.json;
  const members = inputs.flatMap((input) => {
    const text = typedFor(typed, input.name) || fallback(input);
    if (text === '') return [];
    const isJson = input.type !== 'string' && tryJson(text) !== undefined;
    return `  ${JSON.stringify(input.name)}: ${isJson ? text : JSON.stringify(text)}`;
  });
  return members.length > 0 ? `{\n${members.join(',\n')}\n}` : '{}';
}
