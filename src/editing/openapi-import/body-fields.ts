import type { Context } from './context.js';
import { propertiesOf, type Shape } from './shape.js';
import type { Field } from './tool-inputs.js';

/** The properties of an object that a request may set. */
export function fieldsOf(parent: Shape, context: Context): Field[] {
  if (parent.properties.size === 0) return [];
  context.effort.spend(parent.properties.size * 10);
  return [...propertiesOf(parent)].flatMap(([name, schema]) => {
    const shape = context.shapes.orAnything(schema, context.warn);
    if (shape.readOnly) return [];
    const { description = '', secret } = shape;
    return [{ name, place: 'body', shape, required: parent.required.has(name), description, secret }];
  });
}

/** A form is flat, so the fields of all its alternatives become optional ones. */
export function flatFieldsOf(shape: Shape, context: Context): Field[] {
  const properties = new Map(shape.properties);
  for (const branch of branchesOf(shape, context)) {
    context.effort.spend(branch.properties.size);
    for (const [name, schema] of branch.properties) {
      const other = properties.get(name);
      properties.set(name, other ? { anyOf: [other, schema] } : schema);
    }
  }
  return fieldsOf({ ...shape, properties }, context);
}

export function branchesOf({ alternatives = [] }: Shape, { shapes, warn }: Context): Shape[] {
  return alternatives.map((schema) => shapes.orAnything(schema, warn));
}
