import type { Type } from '@nestjs/common';
import { OmitType, PartialType } from '@nestjs/swagger';
import { type Documented, fieldsOf, setField } from './dto-metadata.js';

/** The same fields for an update, which may leave any out. */
export function ChangesOf<T extends object, K extends keyof T = never>(
  base: Type<T>,
  omit: K[] = [],
): Type<Partial<Omit<T, K>>> {
  const partial = PartialType(OmitType(base, omit), { skipNullProperties: false });
  return redocument(partial, () => ({ default: undefined, requiredIf: undefined }));
}

/** The same fields for a reply, which has them all. */
export function StoredOf<T extends object, K extends keyof T = never>(
  base: Type<T>,
  omit: K[] = [],
): Type<Required<Omit<T, K>>> {
  return redocument(OmitType(base, omit) as Type<Required<Omit<T, K>>>, (field) => ({
    required: true,
    'x-null': field['x-null'] === 'value' ? 'value' : undefined,
    default: undefined,
    example: (field.example === undefined ? field.default : field.example) as unknown,
  }));
}

function redocument<T>(dto: Type<T>, change: (field: Documented) => Documented): Type<T> {
  for (const [name, field] of fieldsOf(dto))
    setField(dto.prototype as object, name, { ...field, ...change(field) });
  return dto;
}
