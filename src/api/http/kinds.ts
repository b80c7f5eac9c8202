import {
  IsBoolean,
  IsDate,
  IsIn,
  IsInt,
  isISO8601,
  IsNumber,
  IsString,
  IsUUID,
  Matches,
  Max,
  MaxLength,
  Min,
  MinLength,
  ValidateBy,
} from 'class-validator';
import { ExactNumber, isJsonObject, isWellFormedJson, type Json, toText } from '../../common/json.js';
import { type DtoClass, field, type FieldOptions, type Kind } from './fields.js';

const MAX_ID = 2_147_483_647;

export interface TextOptions extends FieldOptions {
  min?: number;
  max?: number;
  /** What it must match, and the same in words. */
  pattern?: [RegExp, string];
  /** Kept encrypted or as JSON, where NUL does no harm. */
  anyCharacter?: boolean;
}

function Satisfies(validate: (value: unknown) => boolean, message: string, each: boolean): PropertyDecorator {
  return ValidateBy({ name: 'format', validator: { validate } }, { each, message: `$property ${message}` });
}

export function Text(description: string, options: TextOptions = {}): PropertyDecorator {
  const { min, max, pattern, anyCharacter } = options;
  const isStorable = (value: unknown): boolean =>
    typeof value !== 'string' || (value.isWellFormed() && (!!anyCharacter || !value.includes('\0')));
  const rules = (each: boolean): PropertyDecorator[] => [
    IsString({ each }),
    Satisfies(isStorable, 'must not hold a NUL character or half of a surrogate pair', each),
    ...(min ? [MinLength(min, { each, message: '$property must not be empty' })] : []),
    ...(max ? [MaxLength(max, { each, message: `$property must be at most ${max} characters long` })] : []),
    ...(pattern ? [Matches(pattern[0], { each, message: `$property must be ${pattern[1]}` })] : []),
  ];
  const schema = { type: 'string', minLength: min, maxLength: max, pattern: pattern?.[0].source };
  return field({ schema, rules }, description, options);
}

/** Text, which a caller may also write as the number, boolean or JSON that it spells. */
export function Spelled(description: string, options: FieldOptions = {}): PropertyDecorator {
  const rules = (each: boolean): PropertyDecorator[] => [
    Satisfies((value) => isWellFormedJson(value as Json), 'must not hold half of a surrogate pair', each),
  ];
  return field(
    { schema: { type: 'string' }, rules, read: (value) => toText(value as Json) },
    description,
    options,
  );
}

export function Name(description: string, options: TextOptions = {}): PropertyDecorator {
  return Text(description, { min: 1, max: 256, ...options });
}

function readNumber(value: unknown, fromText: boolean): unknown {
  const isNumeric =
    value instanceof ExactNumber || (fromText && typeof value === 'string' && /^-?\d+$/.test(value));
  return isNumeric ? Number(String(value)) : value;
}

function numeric(type: 'integer' | 'number', min?: number, max?: number): Kind {
  const rules = (each: boolean): PropertyDecorator[] => [
    type === 'integer' ? IsInt({ each }) : IsNumber({}, { each, message: '$property must be a number' }),
    ...(min === undefined ? [] : [Min(min, { each })]),
    ...(max === undefined ? [] : [Max(max, { each })]),
  ];
  return { schema: { type, minimum: min, maximum: max }, rules, read: readNumber };
}

type Range = FieldOptions & { min?: number; max?: number };

export function Int(description: string, options: Range = {}): PropertyDecorator {
  return field(numeric('integer', options.min, options.max), description, options);
}

export function Decimal(description: string, options: Range = {}): PropertyDecorator {
  return field(numeric('number', options.min, options.max), description, options);
}

export function Id(description: string, options: FieldOptions = {}): PropertyDecorator {
  return Int(description, { min: 1, max: MAX_ID, ...options });
}

export function Uuid(description: string, options: FieldOptions = {}): PropertyDecorator {
  const read = (value: unknown): unknown => (typeof value === 'string' ? value.toLowerCase() : value);
  const kind: Kind = {
    schema: { type: 'string', format: 'uuid' },
    rules: (each) => [IsUUID('loose', { each })],
    read,
  };
  return field(kind, description, options);
}

export function Flag(description: string, options: FieldOptions = {}): PropertyDecorator {
  const read = (value: unknown, fromText: boolean): unknown =>
    fromText && (value === 'true' || value === 'false') ? value === 'true' : value;
  return field(
    { schema: { type: 'boolean' }, rules: (each) => [IsBoolean({ each })], read },
    description,
    options,
  );
}

export function Choice(
  choices: readonly string[],
  description: string,
  options: FieldOptions = {},
): PropertyDecorator {
  return field(
    { schema: { type: 'string', enum: choices }, rules: (each) => [IsIn(choices, { each })] },
    description,
    options,
  );
}

/** A moment. In a filter, one with no offset is in UTC, and a bare date is its day's start or, with `endOfDay`, its end. */
export function Time(
  description: string,
  options: FieldOptions & { endOfDay?: boolean } = {},
): PropertyDecorator {
  const read = (value: unknown): unknown => {
    if (
      typeof value !== 'string' ||
      !/^[1-9]\d{3}-\d\d-\d\d/.test(value) ||
      !isISO8601(value, { strict: true })
    )
      return value;
    if (value.length === 10) return new Date(`${value}T${options.endOfDay ? '23:59:59.999' : '00:00'}Z`);
    return new Date(/(Z|[+-]\d\d:?\d\d)$/i.test(value) ? value : `${value}Z`);
  };
  const rules = (): PropertyDecorator[] => [
    IsDate({ message: '$property must be a date or time such as 2030-01-31T09:00:00Z' }),
  ];
  return field({ schema: { type: 'string', format: 'date-time' }, rules, read }, description, options);
}

export function AnyJson(description: string, options: FieldOptions = {}): PropertyDecorator {
  return field({ schema: {} }, description, { nullable: true, ...options });
}

export function AnyObject(description: string, options: FieldOptions = {}): PropertyDecorator {
  const rules = (each: boolean): PropertyDecorator[] => [
    Satisfies(isJsonObject, 'must be a JSON object', each),
  ];
  return field({ schema: { type: 'object', additionalProperties: true }, rules }, description, options);
}

export function Nested(dto: DtoClass, description: string, options: FieldOptions = {}): PropertyDecorator {
  return field({ schema: {}, dto }, description, options);
}
