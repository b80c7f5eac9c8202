import { isJsonObject, stringifyJson, type Json, type JsonObject } from '../../common/json.js';
import type { Effort } from './effort.js';
import { Unsupported } from './errors.js';
import type { References } from './references.js';
import { mergeShapes, ownShape, type Shape } from './shape.js';
import { asList, asObject, asText } from './values.js';

const MAX_NESTING = 100;

export const ANYTHING = ownShape({});

/** Reads schemas as shapes, each once. A bare `$ref` gives its target's very shape, which reveals recursion. */
export class Shapes {
  private readonly known = new WeakMap<JsonObject, Shape>();
  private readonly open = new Set<JsonObject>();

  constructor(
    private readonly references: References,
    private readonly effort: Effort,
  ) {}

  of(schema: Json | undefined): Shape {
    this.effort.spend(1);
    if (!isJsonObject(schema) || this.open.has(schema)) return ANYTHING;
    const known = this.known.get(schema);
    if (known) return known;
    if (this.open.size > MAX_NESTING) throw new Unsupported('A schema is composed too deeply');
    this.open.add(schema);
    try {
      const shape = this.compose(schema);
      this.known.set(schema, shape);
      return shape;
    } finally {
      this.open.delete(schema);
    }
  }

  /** For a part that a tool can do without: a fault in it is reported, and any value passes. */
  orAnything(schema: Json | undefined, warn: (warning: string) => void): Shape {
    try {
      return this.of(schema);
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      this.effort.spend(100);
      warn(`${error.message}, so any value is accepted there`);
      return ANYTHING;
    }
  }

  private compose(schema: JsonObject): Shape {
    const parts = asList(schema.allOf).map((part) => this.of(part));
    if (typeof schema.$ref === 'string') {
      const target = this.of(this.references.target(schema.$ref));
      if (Object.keys(schema).length === 1) return target;
      parts.unshift(target);
    }
    const branches = asList(schema.oneOf ?? schema.anyOf);
    if (branches.length > 0) parts.push(this.union(branches));
    parts.push(ownShape(schema));
    return parts.reduce((base, over) => {
      this.effort.spend(10 + sizeOf(base) + sizeOf(over));
      return mergeShapes(base, over);
    });
  }

  /** Many unions only say "or null", or list constants. Those have a plainer form. */
  private union(branches: Json[]): Shape {
    const all = branches.map((schema) => ({ schema, shape: this.of(schema) }));
    const nullable = all.some(({ shape }) => shape.nullable) || undefined;
    const real = all.filter(({ shape }) => shape.types?.length !== 0);
    if (real.length <= 1) return { ...(real[0]?.shape ?? ANYTHING), nullable };
    if (!real.every(({ shape }) => shape.values)) {
      return { ...ANYTHING, nullable, alternatives: real.map(({ schema }) => schema) };
    }
    this.effort.spend(real.reduce((total, { shape }) => total + sizeOf(shape), 0));
    const values = new Map<string, Json>();
    const labels = new Map<string, string>();
    for (const { schema, shape } of real) {
      const title = asText(asObject(schema).title);
      for (const value of shape.values ?? []) values.set(stringifyJson(value), value);
      if (title && shape.values?.length === 1) labels.set(stringifyJson(shape.values[0]), title);
    }
    return { ...ANYTHING, nullable, values: [...values.values()], labels };
  }
}

function sizeOf(shape: Shape): number {
  return shape.properties.size + shape.required.size + (shape.values?.length ?? 0);
}
