import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import { validateSync } from 'class-validator';
import type { Issue } from '../../common/issue.js';
import { isJsonObject } from '../../common/json.js';
import { DomainError, InvalidError } from '../../platform/errors/errors.js';
import { type DtoClass, type Field, fieldsOf, isEchoed } from './fields.js';

const VALIDATION = { skipMissingProperties: true, stopAtFirstError: true, forbidUnknownValues: false };
const MAX_ISSUES = 1000;

/** Reads a body, query or path into its DTO. Free-form JSON is passed on untouched, exact numbers and all. */
export class DtoPipe implements PipeTransform {
  transform(value: unknown, { type, metatype }: ArgumentMetadata): unknown {
    if (type === 'custom' || !metatype) return value;
    const reader = new DtoReader(type !== 'body');
    const dto = reader.read(metatype as DtoClass, value === undefined ? {} : value, []);
    const [first] = reader.issues;
    if (first && type === 'param')
      throw new DomainError('not_found', `Nothing has this id: ${first.message}`);
    if (first) throw new InvalidError(reader.issues);
    return dto;
  }
}

class DtoReader {
  readonly issues: Issue[] = [];

  constructor(private readonly fromText: boolean) {}

  read(dto: DtoClass, given: unknown, path: Issue['path']): object | undefined {
    if (!isJsonObject(given)) return this.refuse(path, 'must be a JSON object', 'invalid_type');
    const fields = fieldsOf(dto);
    const instance = new dto() as Record<string, unknown>;
    let hasRules = false;
    for (const [name, spec] of fields) {
      const value = Object.hasOwn(given, name) ? given[name] : undefined;
      if (value === undefined || value === null) this.checkAbsent(spec, value, given, [...path, name]);
      else hasRules ||= !!(spec.kind.rules ?? spec.list ?? spec.map);
      if (value !== undefined)
        instance[name] = value === null ? null : this.readField(spec, value, [...path, name]);
    }
    for (const { property, constraints = {} } of hasRules ? validateSync(instance, VALIDATION) : []) {
      const message = Object.values(constraints)[0] ?? '';
      this.refuse(
        [...path, property],
        message.replace(/^each value in /, '').slice(property.length + 1),
        'invalid_value',
      );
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

  private readField(spec: Field, value: unknown, path: Issue['path']): unknown {
    const one = (item: unknown, at: Issue['path']): unknown => {
      const { dto, read } = spec.kind;
      return dto ? this.read(dto, item, at) : read ? read(item, this.fromText) : item;
    };
    if (spec.list)
      return Array.isArray(value) && value.length <= spec.list
        ? value.map((item, index) => one(item, [...path, index]))
        : value;
    if (!spec.map) return one(value, path);
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => {
        const read = one(item, [...path, key]);
        if (!spec.kind.dto) this.checkMember(spec, read, [...path, key]);
        return [key, read];
      }),
    );
  }

  // class-validator checks the items of an array, but not the members of an object.
  private checkMember({ kind }: Field, value: unknown, path: Issue['path']): void {
    if (kind.schema.type === 'integer') {
      if (!Number.isInteger(value) || Math.abs(value as number) >= 2 ** 31)
        this.refuse(path, 'must be an id', 'invalid_type');
    } else if (typeof value !== 'string' || !value.isWellFormed())
      this.refuse(path, 'must be a string', 'invalid_type');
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
