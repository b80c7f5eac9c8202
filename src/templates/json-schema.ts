import { Ajv2020, type ErrorObject, type ValidateFunction } from 'ajv/dist/2020.js';
import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import { messageOf } from '../common/errors.js';
import { type Json, type JsonObject, stringifyJson, withDoubles } from '../common/json.js';
import { StandIns } from '../common/stand-ins.js';
import { withinMs } from '../common/time-limit.js';
import { FORMATS } from './formats.js';

/** Gives what is wrong with a value: each problem with its JSON pointer, in words that a model can act on. */
export type Validator = (value: Json) => { pointer: string; message: string }[];

const MAX_SCHEMA_CHARS = 65_536;
const MAX_CHECK_MS = 100;
const MAX_PROBLEMS = 20;
// Keywords whose cost can grow faster than the value does.
const COSTLY = /"(\$ref|\$dynamicRef|uniqueItems)":/;
const SHORT_VALUE_CHARS = 256;

// RE2 matches in linear time, so no pattern can stall the process.
const regExp = Object.assign(
  (pattern: string) => {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    return { test: (text: string) => compiled.test(text), toString: () => pattern };
  },
  { code: 're2js' },
);

const metaSchema = new Ajv2020({ strict: false, validateFormats: false });
const validators = new LRUCache<string, ValidateFunction>({ max: 5000 });

/** Throws an error that says what is wrong with the schema. */
export function compileSchema(schema: JsonObject): Validator {
  const { $schema, $async, description, ...constraints } = schema;
  const text = stringifyJson(constraints);
  if (text.length > MAX_SCHEMA_CHARS) throw new Error(`it is longer than ${MAX_SCHEMA_CHARS} characters`);
  const isCostly = COSTLY.test(text);
  const usual = compileDoubles(withDoubles(constraints) as JsonObject);

  return (value) => {
    const standIns = new StandIns([/\d{16}/.test(text) ? constraints : null, value]);
    const validate = standIns.isEmpty ? usual : compileDoubles(standIns.lend(constraints) as JsonObject);
    const plain = standIns.lend(value);
    const isSmall = typeof plain === 'string' ? plain.length <= SHORT_VALUE_CHARS : typeof plain !== 'object';
    try {
      const isValid = isSmall && !isCostly ? validate(plain) : withinMs(MAX_CHECK_MS, () => validate(plain));
      return isValid
        ? []
        : (validate.errors ?? []).slice(0, MAX_PROBLEMS).map((error) => describe(error, standIns));
    } catch (error) {
      return [{ pointer: '', message: `could not be checked against its schema: ${messageOf(error)}` }];
    }
  };
}

function compileDoubles(schema: JsonObject): ValidateFunction {
  const key = JSON.stringify(schema);
  const validate = validators.get(key) ?? build(schema);
  validators.set(key, validate);
  return validate;
}

function build(schema: JsonObject): ValidateFunction {
  if (!metaSchema.validateSchema(schema)) {
    throw new Error(metaSchema.errorsText(metaSchema.errors?.slice(0, 1), { dataVar: 'schema' }));
  }
  // An instance of its own, since Ajv keeps all that it ever compiled.
  const ajv = new Ajv2020({
    strict: false,
    allErrors: true,
    ownProperties: true,
    meta: false,
    validateSchema: false,
    logger: false,
    formats: FORMATS,
    multipleOfPrecision: 9,
    code: { regExp, optimize: false },
  });
  return ajv.compile(schema);
}

function describe(
  { instancePath: pointer, keyword, params, message = 'is not valid' }: ErrorObject,
  standIns: StandIns,
): ReturnType<Validator>[0] {
  const show = (value: unknown): string => stringifyJson(standIns.restore(value as Json));
  if (params.comparison)
    return { pointer, message: `must be ${params.comparison as string} ${show(params.limit)}` };
  const detail: unknown = params.allowedValues ?? params.allowedValue ?? params.additionalProperty;
  const text = keyword === 'enum' ? 'must be one of' : message;
  return { pointer, message: detail === undefined ? text : `${text} ${show(detail)}` };
}
