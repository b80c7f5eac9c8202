import type { Type } from '@nestjs/common';
import { type ApiPropertyOptions, DECORATORS } from '@nestjs/swagger';

/** What `@ApiProperty` has stored for a field. The last four members are this API's own. */
export type Documented = Pick<ApiPropertyOptions, 'description' | 'default' | 'example'> & {
  type?: unknown;
  required?: boolean;
  /** The field's JSON Schema, in place of the one that Swagger would derive from `type`. */
  'x-shape'?: Record<string, unknown>;
  /** What `null` means, if the field takes it: one of its values, or its default, which no reply shows as `null`. */
  'x-null'?: 'value' | 'default';
  /** Converts what JSON or a query string gave, where it can. */
  read?: (value: unknown, fromText: boolean) => unknown;
  /** Makes an optional field required, given the rest of the body. */
  requiredIf?: (body: Record<string, unknown>) => boolean;
};

/** A class's fields, inherited ones first. A field exists if it is documented. */
export function fieldsOf({ prototype }: Type): Map<string, Documented> {
  const target = prototype as object;
  const names = (Reflect.getMetadata(DECORATORS.API_MODEL_PROPERTIES_ARRAY, target) ?? []) as string[];
  // Swagger puts a colon before each name.
  return new Map(
    names.map((name) => [
      name.slice(1),
      Reflect.getMetadata(DECORATORS.API_MODEL_PROPERTIES, target, name.slice(1)) as Documented,
    ]),
  );
}

/** Replaces a field's documentation. `@ApiProperty` would merge it with an inherited field's. */
export function setField(prototype: object, name: string, documented: Documented): void {
  Reflect.defineMetadata(DECORATORS.API_MODEL_PROPERTIES, documented, prototype, name);
}
