import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import type { Issue } from '../../common/issue.js';
import { isJsonObject } from '../../common/json.js';
import { DomainError, InvalidError } from '../../platform/errors/errors.js';
import { type DtoClass, type Field, fieldsOf, isEchoed, type Kind } from './fields.js';

const MAX_ISSUES = 1000;

export class DtoPipe implements PipeTransform {
  transform(value: unknown, { type, metatype }: ArgumentMetadata): unknown {
    return type === 'custom' || !metatype ? value : readDto(metatype as DtoClass, value, type);
  }
}

/** Reads a body, query or path into its DTO. Free-form JSON is passed on untouched, exact numbers and all. */
export function readDto<T extends object>(
  dto: DtoClass<T>,
  value: unknown,
  place: 'body' | 'query' | 'param',
): T {
  const reader = new DtoReader(place !== 'body');
  const read = reader.read(dto, value === undefined ? {} : value, []);
  const [first] = reader.issues;
  if (first && place === 'param') throw new DomainError('not_found', `Nothing has this id: ${first.message}`);
  if (first) throw new InvalidError(reader.issues);
  return read as T;
}

class DtoReader {
  readonly issues: Issue[] = [];

  constructor(private readonly fromText: boolean) {}

  read(dto: DtoClass, given: unknown, path: Issue['path']): object | undefined {
    if (!isJsonObject(given)) return this.refuse(path, 'must be a JSON object', 'invalid_type');
    const fields = fieldsOf(dto);
    const instance: Record<string, unknown> = {};
    for (const [name, spec] of fields) {
      const value = Object.hasOwn(given, name) ? given[name] : undefined;
      if (value === undefined || value === null) this.checkAbsent(spec, value, given, [...path, name]);
      if (value !== undefined)
        instance[name] = value === null ? null : this.readField(spec, value, [...path, name]);
    }
    for (const name of Object.keys(given)) {
      if (!fields.has(name) && !isEchoed(dto, name))
        this.refuse([...path, name], 'is not a known field', 'unknown_field');
    }
    return instance;
  }

  private checkAbsent(
    spec: Field,
    value: undefined | null,
    body: Record<string, unknown>,
    path: Issue['path'],
  ): void {
    const isAllowed = value === undefined ? spec.omittable : spec.optional || spec.nullable;
    if (isAllowed && !spec.requiredIf?.(body)) return;
    this.refuse(path, value === null ? 'cannot be null' : 'is required', 'required');
  }

  private readField({ kind, list, map }: Field, value: unknown, path: Issue['path']): unknown {
    if (list) {
      if (!Array.isArray(value)) return this.refuse(path, 'must be an array', 'invalid_type');
      if (value.length > list) return this.refuse(path, `is limited to ${list} entries`, 'too_many');
      return value.map((item, index) => this.readValue(kind, item, [...path, index]));
    }
    if (!map) return this.readValue(kind, value, path);
    if (!isJsonObject(value)) return this.refuse(path, 'must be a JSON object', 'invalid_type');
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, this.readValue(kind, item, [...path, key])]),
    );
  }

  private readValue({ dto, read, rules }: Kind, given: unknown, path: Issue['path']): unknown {
    if (dto) return this.read(dto, given, path);
    const value = read ? read(given, this.fromText) : given;
    const broken = rules?.find(([holds]) => !holds(value));
    return broken ? this.refuse(path, broken[1], 'invalid_value') : value;
  }

  private refuse(path: Issue['path'], problem: string, code: string): undefined {
    const place = path
      .map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`))
      .join('')
      .slice(1);
    if (this.issues.length < MAX_ISSUES)
      this.issues.push({ path, message: `${place || 'The body'} ${problem}`, code });
    return undefined;
  }
}
