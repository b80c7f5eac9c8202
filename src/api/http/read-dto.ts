import type { Type } from '@nestjs/common';
import { PARAMTYPES_METADATA, ROUTE_ARGS_METADATA } from '@nestjs/common/constants.js';
import { RouteParamtypes } from '@nestjs/common/enums/route-paramtypes.enum.js';
import type { FastifyInstance } from 'fastify';
import type { Issue } from '../../common/issue.js';
import { isJsonObject, type JsonObject } from '../../common/json.js';
import { DomainError, InvalidError } from '../../platform/errors/errors.js';
import { type Check, type Rules, rulesOf } from './dto-rules.js';

type Path = Issue['path'];
type Part = 'params' | 'query' | 'body';

const PARTS: [Part, RouteParamtypes][] = [
  ['params', RouteParamtypes.PARAM],
  ['query', RouteParamtypes.QUERY],
  ['body', RouteParamtypes.BODY],
];
const MAX_ISSUES = 1000;
const echoes = new Map<object, () => Type>();

/** Lets a write carry the read-only fields of this reply, so that what was read can be sent back. */
export function AcceptsEcho(reply: () => Type): ClassDecorator {
  return (dto) => void echoes.set(dto, reply);
}

/** The DTO that a route declares for each part of its request. */
export type RouteDtos = [part: Part, dto: Type][];

/** Finds the types of a handler's `@Param()`, `@Query()` and `@Body()` parameters. */
export function dtosOf(prototype: object, handler: string | symbol): RouteDtos {
  const types = Reflect.getMetadata(PARAMTYPES_METADATA, prototype, handler) as Type[];
  const declared = (Reflect.getMetadata(ROUTE_ARGS_METADATA, prototype.constructor, handler) ?? {}) as Record<
    string,
    { data?: unknown }
  >;
  return PARTS.flatMap(([part, kind]): RouteDtos => {
    const index = types.findIndex((_, place) => `${kind}:${place}` in declared);
    if (declared[`${kind}:${index}`]?.data !== undefined)
      throw new Error(
        `${String(handler)} picks one member of the ${part}. Declare a DTO for all of it instead`,
      );
    return index < 0 ? [] : [[part, types[index] as Type]];
  });
}

/** Checks every route's input. It is a hook and not a pipe, since Nest's pipes take about a twentieth of a call's time. */
export function readDtos(fastify: FastifyInstance): void {
  fastify.addHook('preHandler', (request, _, done) => {
    for (const [part, dto] of request.routeOptions.config.dtos ?? [])
      request[part] = readDto(dto, request[part], part);
    done();
  });
}

/** Free-form JSON is passed on untouched, exact numbers and all. */
export function readDto(dto: Type, value: unknown, part: Part): unknown {
  const reader = new DtoReader(part !== 'body');
  const read = reader.read(dto, value === undefined ? {} : value, []);
  const [first] = reader.issues;
  if (first && part === 'params') throw new DomainError('not_found', `Nothing has this id: ${first.message}`);
  if (first) throw new InvalidError(reader.issues);
  return read;
}

/** Reads a file's document, in which a number may be meant as text, and a value from the environment is always text. */
export function readFileDto(dto: Type, value: unknown): { read?: object; issues: Issue[] } {
  const reader = new DtoReader(true, 'The document');
  return { read: reader.read(dto, value, []), issues: reader.issues };
}

function isEchoed(dto: Type, name: string): boolean {
  const reply = echoes.get(dto);
  return reply !== undefined && rulesOf(reply()).has(name);
}

class DtoReader {
  readonly issues: Issue[] = [];

  constructor(
    private readonly fromText: boolean,
    private readonly whole = 'The body',
  ) {}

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
      if (!fields.has(name) && !isEchoed(dto, name))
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
    for (const check of checks) {
      const problem = check(value, body);
      if (!problem) continue;
      this.refuse(path, problem.message, problem.code);
      return false;
    }
    return true;
  }

  private refuse(path: Path, message: string, code: string): undefined {
    if (this.issues.length >= MAX_ISSUES) return undefined;
    const place = path
      .map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`))
      .join('')
      .slice(1);
    this.issues.push({ path, message: message.replace('$property', () => place || this.whole), code });
    return undefined;
  }
}
