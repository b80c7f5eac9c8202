import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';

export type DtoClass<T = object> = new () => T;

export interface FieldOptions {
  /** A write may leave it out, or send `null` for its default. */
  optional?: boolean;
  /** It may be absent, but not `null`. */
  omittable?: boolean;
  /** `null` is one of its values. */
  nullable?: boolean;
  /** An array of at most this many. */
  list?: number;
  /** An object whose members are all of this kind. */
  map?: boolean;
  /** Makes an optional field required, given the rest of the body. */
  requiredIf?(body: Record<string, unknown>): boolean;
  default?: unknown;
  example?: unknown;
}

export type Rule = [holds: (value: unknown) => boolean, problem: string];

/** One kind of value: how it is documented, read and checked. */
export interface Kind {
  schema: Record<string, unknown>;
  /** In order. The first that fails is reported. */
  rules?: Rule[];
  /** Converts what JSON or a query string gave, where it can. */
  read?: (value: unknown, fromText: boolean) => unknown;
  dto?: DtoClass;
}

export interface Field extends FieldOptions {
  kind: Kind;
  description: string;
}

const declared = new Map<object, Map<string, Field>>();
const echoes = new Map<object, () => DtoClass>();

/** Makes the decorator for a kind of field. One declaration gives the OpenAPI schema and the validation. */
export function field(kind: Kind, description: string, options: FieldOptions = {}): PropertyDecorator {
  return (prototype, name) =>
    declare(prototype.constructor as DtoClass, name as string, {
      ...options,
      kind,
      description,
      omittable: options.omittable ?? options.optional,
    });
}

function declare(dto: DtoClass, name: string, spec: Field): void {
  declared.set(dto, (declared.get(dto) ?? new Map<string, Field>()).set(name, spec));
  ApiProperty(toSchema(spec))(dto.prototype as object, name);
}

function toSchema({
  kind,
  description,
  list,
  map,
  omittable,
  optional,
  nullable,
  example,
  default: fallback,
}: Field): ApiPropertyOptions {
  const item = kind.dto ? { $ref: `#/components/schemas/${schemaNameOf(kind.dto)}` } : kind.schema;
  const many = list
    ? { type: 'array', items: item, maxItems: list === Infinity ? undefined : list }
    : undefined;
  const shape = many ?? (map ? { type: 'object', additionalProperties: item } : item);
  const schema = {
    ...(optional || nullable ? orNull(shape) : shape),
    description,
    default: fallback,
    examples: example === undefined ? undefined : [example],
  };
  // Passed whole, since the decorator's own options cannot say "any value" or "this or null" as 3.1 does.
  return { type: String, required: !omittable, 'x-schema': schema } as ApiPropertyOptions;
}

function orNull(schema: Record<string, unknown>): Record<string, unknown> {
  if (schema.$ref) return { anyOf: [schema, { type: 'null' }] };
  if (!schema.type) return schema;
  return {
    ...schema,
    type: [schema.type, 'null'],
    enum: schema.enum && [...(schema.enum as unknown[]), null],
  };
}

export function schemaNameOf(dto: DtoClass): string {
  return dto.name.replace(/Dto$/, '');
}

const merged = new Map<object, Map<string, Field>>();

/** A class's fields, inherited ones included. */
export function fieldsOf(dto: object | null): ReadonlyMap<string, Field> {
  if (!dto) return new Map();
  if (!merged.has(dto)) {
    merged.set(
      dto,
      new Map([...fieldsOf(Object.getPrototypeOf(dto) as object | null), ...(declared.get(dto) ?? [])]),
    );
  }
  return merged.get(dto) as Map<string, Field>;
}

/** The classes that some field refers to. */
export function nestedDtos(): DtoClass[] {
  return [
    ...new Set(
      [...declared.values()].flatMap((fields) => [...fields.values()].flatMap(({ kind }) => kind.dto ?? [])),
    ),
  ];
}

/** Lets a write carry the read-only fields of this reply, so that what was read can be sent back. */
export function AcceptsEcho(reply: () => DtoClass): ClassDecorator {
  return (dto) => void echoes.set(dto, reply);
}

export function isEchoed(dto: DtoClass, name: string): boolean {
  return fieldsOf(echoes.get(dto)?.() ?? null).has(name);
}

function derive<T>(
  base: DtoClass,
  omit: PropertyKey[],
  change: (spec: Field) => Partial<Field>,
): DtoClass<T> {
  class Derived {}
  for (const [name, spec] of fieldsOf(base))
    if (!omit.includes(name)) declare(Derived, name, { ...spec, ...change(spec) });
  return Derived as DtoClass<T>;
}

/** The same fields for an update, which may leave any out. */
export function ChangesOf<T extends object, K extends keyof T = never>(
  base: DtoClass<T>,
  omit: K[] = [],
): DtoClass<Partial<Omit<T, K>>> {
  return derive(base, omit, () => ({ omittable: true, requiredIf: undefined, default: undefined }));
}

/** The same fields for a reply, which has them all. */
export function StoredOf<T extends object, K extends keyof T = never>(
  base: DtoClass<T>,
  omit: K[] = [],
): DtoClass<Required<Omit<T, K>>> {
  return derive(base, omit, (spec) => ({
    omittable: false,
    optional: false,
    default: undefined,
    example: spec.example === undefined ? spec.default : spec.example,
  }));
}

/** The fields of two classes together. */
export function JoinOf<A extends object, B extends object>(
  first: DtoClass<A>,
  second: DtoClass<B>,
): DtoClass<A & B> {
  class Joined {}
  for (const [name, spec] of [...fieldsOf(first), ...fieldsOf(second)]) declare(Joined, name, spec);
  return Joined as DtoClass<A & B>;
}
