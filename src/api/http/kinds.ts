import {
  isBoolean,
  isDate,
  isIn,
  isInt,
  isISO8601,
  isNumber,
  isString,
  isUUID,
  matches,
  maxLength,
  minLength,
} from 'class-validator';
import { ExactNumber, isJsonObject, type Json, toText } from '../../common/json.js';
import { type DtoClass, field, type FieldOptions, type Kind, type Rule } from './fields.js';

const MAX_ID = 2_147_483_647;
const WELL_FORMED: Rule = [
  (value) => (value as string).isWellFormed(),
  'must not hold half of a surrogate pair',
];

export interface TextOptions extends FieldOptions {
  min?: number;
  max?: number;
  /** What it must match, and the same in words. */
  pattern?: [RegExp, string];
  /** Kept encrypted or as JSON, where NUL does no harm. */
  anyCharacter?: boolean;
}

export function Text(description: string, options: TextOptions = {}): PropertyDecorator {
  const { min, max, pattern, anyCharacter } = options;
  const rules: Rule[] = [[isString, 'must be a string'], WELL_FORMED];
  if (!anyCharacter)
    rules.push([(value) => !(value as string).includes('\0'), 'must not hold a NUL character']);
  if (min) rules.push([(value) => minLength(value, min), 'must not be empty']);
  if (max) rules.push([(value) => maxLength(value, max), `must be at most ${max} characters long`]);
  if (pattern) rules.push([(value) => matches(value as string, pattern[0]), `must be ${pattern[1]}`]);
  const schema = { type: 'string', minLength: min, maxLength: max, pattern: pattern?.[0].source };
  return field({ schema, rules }, description, options);
}

/** Text, which a caller may also write as the number, boolean or JSON that it spells. */
export function Spelled(description: string, options: FieldOptions = {}): PropertyDecorator {
  const read = (value: unknown): string => toText(value as Json);
  return field({ schema: { type: 'string' }, rules: [WELL_FORMED], read }, description, options);
}

export function Name(description: string, options: TextOptions = {}): PropertyDecorator {
  return Text(description, { min: 1, max: 256, ...options });
}

type Range = FieldOptions & { min?: number; max?: number };

function numeric(type: 'integer' | 'number', { min, max }: Range): Kind {
  const rules: Rule[] = [
    type === 'integer' ? [isInt, 'must be a whole number'] : [(value) => isNumber(value), 'must be a number'],
  ];
  if (min !== undefined) rules.push([(value) => (value as number) >= min, `must be at least ${min}`]);
  if (max !== undefined) rules.push([(value) => (value as number) <= max, `must be at most ${max}`]);
  const read = (value: unknown, fromText: boolean): unknown => {
    const isNumeric = value instanceof ExactNumber || (fromText && isString(value) && /^-?\d+$/.test(value));
    return isNumeric ? Number(String(value)) : value;
  };
  return { schema: { type, minimum: min, maximum: max }, rules, read };
}

export function Int(description: string, options: Range = {}): PropertyDecorator {
  return field(numeric('integer', options), description, options);
}

export function Decimal(description: string, options: Range = {}): PropertyDecorator {
  return field(numeric('number', options), description, options);
}

export function Id(description: string, options: FieldOptions = {}): PropertyDecorator {
  return Int(description, { min: 1, max: MAX_ID, ...options });
}

export function Uuid(description: string, options: FieldOptions = {}): PropertyDecorator {
  const read = (value: unknown): unknown => (isString(value) ? value.toLowerCase() : value);
  const rules: Rule[] = [[(value) => isUUID(value, 'loose'), 'must be a UUID']];
  return field({ schema: { type: 'string', format: 'uuid' }, rules, read }, description, options);
}

export function Flag(description: string, options: FieldOptions = {}): PropertyDecorator {
  const read = (value: unknown, fromText: boolean): unknown =>
    fromText && (value === 'true' || value === 'false') ? value === 'true' : value;
  return field(
    { schema: { type: 'boolean' }, rules: [[isBoolean, 'must be true or false']], read },
    description,
    options,
  );
}

export function Choice(
  choices: readonly string[],
  description: string,
  options: FieldOptions = {},
): PropertyDecorator {
  const rules: Rule[] = [[(value) => isIn(value, choices), `must be one of ${choices.join(', ')}`]];
  return field({ schema: { type: 'string', enum: choices }, rules }, description, options);
}

/** A moment. In a filter, one with no offset is in UTC, and a bare date is its day's start or, with `endOfDay`, its end. */
export function Time(
  description: string,
  options: FieldOptions & { endOfDay?: boolean } = {},
): PropertyDecorator {
  const read = (value: unknown): unknown => {
    if (!isString(value) || !/^[1-9]\d{3}-\d\d-\d\d/.test(value) || !isISO8601(value, { strict: true }))
      return value;
    if (value.length === 10) return new Date(`${value}T${options.endOfDay ? '23:59:59.999' : '00:00'}Z`);
    return new Date(/(Z|[+-]\d\d:?\d\d)$/i.test(value) ? value : `${value}Z`);
  };
  const rules: Rule[] = [[isDate, 'must be a date or time such as 2030-01-31T09:00:00Z']];
  return field({ schema: { type: 'string', format: 'date-time' }, rules, read }, description, options);
}

export function AnyJson(description: string, options: FieldOptions = {}): PropertyDecorator {
  return field({ schema: {} }, description, { nullable: true, ...options });
}

export function AnyObject(description: string, options: FieldOptions = {}): PropertyDecorator {
  const rules: Rule[] = [[isJsonObject, 'must be a JSON object']];
  return field({ schema: { type: 'object', additionalProperties: true }, rules }, description, options);
}

export function Nested(dto: DtoClass, description: string, options: FieldOptions = {}): PropertyDecorator {
  return field({ schema: {}, dto }, description, options);
}
