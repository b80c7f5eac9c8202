import type { Type } from '@nestjs/common';
import { getMetadataStorage, type ValidationArguments, ValidationTypes } from 'class-validator';
import { type Documented, fieldsOf } from './dto-metadata.js';

type Declared = ReturnType<ReturnType<typeof getMetadataStorage>['getTargetValidationMetadatas']>[number];
type Body = Record<string, unknown>;

/** Returns the problem with a value, if it has one. `$property` in the message stands for the value's place. */
export type Check = (value: unknown, body: Body) => { message: string; code: string } | undefined;

/** A field's class-validator decorators, ready to run. */
export interface Rules extends Pick<Documented, 'read' | 'requiredIf'> {
  /** The field is checked only if all of these hold, as with `@IsOptional` and `@ValidateIf`. */
  conditions: ((body: Body, value: unknown) => boolean)[];
  whole: Check[];
  /** For each item of an array, or each member of an object. Absent if the field is one value. */
  each?: Check[];
  nested?: Type;
}

const compiled = new Map<Type, Map<string, Rules>>();

/**
 * Gathers a DTO's rules once. class-validator's own `validate` gathers them for every object, cannot say which item
 * of a list is wrong, and needs class-transformer, which would take exact numbers apart.
 */
export function rulesOf(dto: Type): ReadonlyMap<string, Rules> {
  let rules = compiled.get(dto);
  if (!rules) {
    const all = getMetadataStorage().getTargetValidationMetadatas(dto, '', false, false);
    const ownOf = (name: string): Declared[] => all.filter(({ propertyName }) => propertyName === name);
    rules = new Map([...fieldsOf(dto)].map(([name, field]) => [name, compile(field, ownOf(name))]));
    compiled.set(dto, rules);
  }
  return rules;
}

function compile({ read, requiredIf, type }: Documented, declared: Declared[]): Rules {
  const ofType = (wanted: string): Declared[] => declared.filter((one) => one.type === wanted);
  const checks = ofType(ValidationTypes.CUSTOM_VALIDATION);
  return {
    read,
    requiredIf,
    conditions: ofType(ValidationTypes.CONDITIONAL_VALIDATION).map(
      ({ constraints }) => constraints[0] as Rules['conditions'][0],
    ),
    whole: checks.filter(({ each }) => !each).flatMap(toChecks),
    each: declared.some(({ each }) => each) ? checks.filter(({ each }) => each).flatMap(toChecks) : undefined,
    nested: ofType(ValidationTypes.NESTED_VALIDATION).length > 0 ? (type as Type) : undefined,
  };
}

function toChecks({
  constraintCls,
  constraints,
  propertyName: property,
  message,
  context,
}: Declared): Check[] {
  const { code = 'invalid_value' } = (context ?? {}) as { code?: string };
  return getMetadataStorage()
    .getTargetValidatorConstraints(constraintCls)
    .map(requireSynchronous)
    .map(({ instance }) => (value, object) => {
      const about: ValidationArguments = { value, object, constraints, property, targetName: '' };
      if (instance.validate(value, about) === true) return undefined;
      const text =
        typeof message === 'function' ? message(about) : message || instance.defaultMessage?.(about);
      const filled = (text ?? '$property is not valid').replace(/\$constraint(\d)/g, (_, place: string) =>
        String(constraints[Number(place) - 1]),
      );
      return { message: filled.replace(/^each value in /, ''), code };
    });
}

function requireSynchronous<T extends { async: boolean; name?: string }>(constraint: T): T {
  if (constraint.async)
    throw new Error(`${constraint.name} is asynchronous. Make that check in a service instead`);
  return constraint;
}
