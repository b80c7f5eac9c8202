export type Schema = Record<string, unknown>;

/** An example made of the fields' own: those that are required, and those that have one. */
export function exampleOf(schema: Schema, schemas: Record<string, Schema>): unknown {
  const {
    $ref,
    examples,
    anyOf,
    properties,
    required = [],
    items,
  } = schema as {
    $ref?: string;
    examples?: unknown[];
    anyOf?: Schema[];
    properties?: Record<string, Schema>;
    required?: string[];
    items?: Schema;
  };
  const types = [schema.type].flat();
  if (examples) return examples[0];
  if (schema.default !== undefined) return schema.default;
  if ($ref) return exampleOf(schemas[$ref.split('/').at(-1) ?? ''] ?? {}, schemas);
  if (anyOf?.[0]) return exampleOf(anyOf[0], schemas);
  if (types.includes('null') || schema.type === undefined) return null;
  if (items) return items.$ref ? [exampleOf(items, schemas)] : [];
  if (!types.includes('object'))
    return (schema.enum as unknown[] | undefined)?.[0] ?? (types.includes('boolean') ? false : '');
  const shown = Object.entries(properties ?? {}).filter(
    ([name, property]) => required.includes(name) || property.examples,
  );
  return Object.fromEntries(shown.map(([name, property]) => [name, exampleOf(property, schemas)]));
}
