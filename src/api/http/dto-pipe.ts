import type { ArgumentMetadata, PipeTransform, Type } from '@nestjs/common';
import type { Issue } from '../../common/issue.js';
import { isJsonObject, type JsonObject } from '../../common/json.js';
import { DomainError, InvalidError } from '../../platform/errors/errors.js';
import { type Check, type Rules, rulesOf } from './dto-rules.js';

type Path = Issue['path'];

const MAX_ISSUES = 1000;
const echoes = new Map<object, () => Type>();

/** Lets a write carry the read-only fields of this reply, so that what was read can be sent back. */
export function AcceptsEcho(reply: () => Type): ClassDecorator {
  return (dto) => void echoes.set(dto, reply);
}

/** Reads a body, query or path into its DTO. Free-form JSON is passed on untouched, exact numbers and all. */
export class DtoPipe implements PipeTransform {
  transform(value: unknown, { type, metatype }: ArgumentMetadata): unknown {
    if (type === 'custom' || !metatype) return value;
    const reader = new DtoReader(type !== 'body');
    const read = reader.read(metatype, value === undefined ? {} : value, []);
    const [first] = reader.issues;
    if (first && type === 'param')
      throw new DomainError('not_found', `Nothing has this id: ${first.message}`);
    if (first) throw new InvalidError(reader.issues);
    return read;
  }
}

class DtoReader {
  readonly issues: Issue[] = [];

  constructor(private readonly fromText: boolean) {}

  read(dto: Type, given: unknown, path: Path): object | undefined {
    if (!isJsonObject(given)) return this.refuse(path, '$property must be a JSON object', 'invalid_type');
    const fields = rulesOf(dto);
    const instance: Record<string, unknown> = {};
    for (const [name, rules] of fields) {
      const value = Object.hasOwn(given, name) ? given[name] : undefined;
      const applies = rules.conditions.every((holds) => holds(given, value));
      if (value !== undefined && value !== null) {
        instance[name] = applies ? this.readField(rules, value, given, [...path, name]) : value;
      } else if (applies || rules.requiredIf?.(given)) {
        this.refuse(
          [...path, name],
          value === null ? '$property cannot be null' : '$property is required',
          'required',
        );
      } else if (value === null) instance[name] = null;
    }
    for (const name of Object.keys(given)) {
      const echo = echoes.get(dto);
      if (!fields.has(name) && !(echo && rulesOf(echo()).has(name)))
        this.refuse([...path, name], '$property is not a known field', 'unknown_field');
    }
    return instance;
  }

  private readField(rules: Rules, value: unknown, body: JsonObject, path: Path): unknown {
    const { whole, each } = rules;
    if (!each) return this.readValue(rules, whole, value, body, path);
    if (!this.passes(whole, value, body, path)) return undefined;
    const readItem = (item: unknown, key: string | number): unknown =>
      this.readValue(rules, each, item, body, [...path, key]);
    if (Array.isArray(value)) return value.map(readItem);
    if (!isJsonObject(value)) return this.refuse(path, '$property must be an array', 'invalid_type');
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, readItem(item, key)]));
  }

  private readValue(
    { nested, read }: Rules,
    checks: Check[],
    given: unknown,
    body: JsonObject,
    path: Path,
  ): unknown {
    const value = read ? read(given, this.fromText) : given;
    if (!this.passes(checks, value, body, path)) return undefined;
    return nested ? this.read(nested, value, path) : value;
  }

  private passes(checks: Check[], value: unknown, body: JsonObject, path: Path): boolean {
    return checks.every((check) => {
      const problem = check(value, body);
      if (problem) this.refuse(path, problem.message, problem.code);
      return !problem;
    });
  }

  private refuse(path: Path, message: string, code: string): undefined {
    if (this.issues.length >= MAX_ISSUES) return undefined;
    const place = path
      .map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`))
      .join('')
      .slice(1);
    this.issues.push({ path, message: message.replace('$property', () => place || 'The body'), code });
    return undefined;
  }
}
