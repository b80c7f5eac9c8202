import type { JsonObject } from '../../common/json.js';
import type { Argument, DataType } from '../../templates/definition.js';
import type { Context } from './context.js';
import { clip, prose, sentences } from './prose.js';
import { impliedTypes, type Shape } from './shape.js';
import { legend, writeSchema, type Detail, type WrittenSchema } from './write-schema.js';

/** An argument before its schema and description are cut to size. */
export interface Draft {
  name: string;
  shape: Shape;
  required: boolean;
  description: string;
  /** How to write the value. Never cut. */
  hint?: string;
  secret?: boolean;
}

/** About 3,000 tokens for all of a tool's arguments. */
export const MAX_SCHEMA_CHARS = 12_000;

const DESCRIPTION_LIMITS = [600, 400, 250, 160, 100, 60, 0];
const CHARS_AROUND_ARGUMENT = 24;
const BARE: Detail = { depth: 0, describedDepth: 0, values: 0 };
const FULL: Detail = { depth: 12, describedDepth: 12, values: 1000 };
const STEPS: Detail[] = [
  { depth: 0, describedDepth: 0, values: 20 },
  { depth: 1, describedDepth: 0, values: 20 },
  { depth: 2, describedDepth: 0, values: 50 },
  { depth: 3, describedDepth: 0, values: 50 },
  { depth: 4, describedDepth: 0, values: 50 },
  { depth: 6, describedDepth: 0, values: 300 },
  { depth: 12, describedDepth: 0, values: 1000 },
  { depth: 12, describedDepth: 2, values: 1000 },
  FULL,
];
const DATA_TYPES = new Map<string, DataType>([
  ['string', 'STRING'],
  ['integer', 'NUMBER'],
  ['number', 'NUMBER'],
  ['boolean', 'BOOLEAN'],
  ['array', 'ARRAY'],
  ['object', 'OBJECT'],
]);

/** The arguments with as much detail as fits the budget. Every argument is kept, with its name and type. */
export function fitArguments(drafts: Draft[], context: Context): Argument[] {
  const descriptions = fitDescriptions(drafts);
  const spent = sum(drafts.map(({ name }) => name.length + CHARS_AROUND_ARGUMENT)) + charsOf(descriptions);
  const budget = MAX_SCHEMA_CHARS - spent;
  const written = writeInFull(drafts, budget, context) ?? writeInSteps(drafts, budget, context);
  if (written.some((schema) => schema?.cut)) {
    context.warn('Large schemas were shortened for the model. Values below the cut are sent unchecked');
  }
  return drafts.map((draft, index) => toArgument(draft, descriptions[index], written[index]?.schema ?? {}));
}

/** Descriptions take at most half, and the longest give way first. */
function fitDescriptions(drafts: Draft[]): string[] {
  const texts = drafts.map(({ description, shape }) => sentences(prose(description, 600), legend(shape)));
  const limit = DESCRIPTION_LIMITS.find(
    (limit) => sum(texts.map((text) => Math.min(text.length, limit))) <= MAX_SCHEMA_CHARS / 2,
  );
  return texts.map((text, index) => sentences(clip(text, limit ?? 0), drafts[index]?.hint ?? ''));
}

function writeInFull(drafts: Draft[], budget: number, context: Context): WrittenSchema[] | undefined {
  const all: WrittenSchema[] = [];
  for (const { shape } of drafts) {
    const written = writeSchema(shape, FULL, budget, context);
    if (!written) return undefined;
    budget -= written.chars;
    all.push(written);
  }
  return all;
}

/** All arguments gain detail a step at a time, so that one huge schema does not starve the rest. */
function writeInSteps(drafts: Draft[], budget: number, context: Context): (WrittenSchema | undefined)[] {
  const slots = drafts.map((draft) => ({
    draft,
    written: writeSchema(draft.shape, BARE, Infinity, context),
  }));
  budget -= sum(slots.map(({ written }) => written?.chars ?? 0));
  let growing = slots.toSorted((a, b) => Number(b.draft.required) - Number(a.draft.required));
  for (const detail of STEPS) {
    growing = growing.filter((slot) => {
      const available = budget + (slot.written?.chars ?? 0);
      const richer = writeSchema(slot.draft.shape, detail, available, context);
      if (!richer) return false;
      budget = available - richer.chars;
      slot.written = richer;
      return true;
    });
  }
  return slots.map(({ written }) => written);
}

function toArgument(draft: Draft, description: string | undefined, written: JsonObject): Argument {
  const { name, required, secret, shape } = draft;
  const [only, ...others] = new Set(impliedTypes(shape)?.map((type) => DATA_TYPES.get(type)));
  const dataType = only && others.length === 0 ? only : 'ANY';
  const { type, ...rest } = written;
  const schema = type === dataType.toLowerCase() ? rest : written;
  return {
    name,
    dataType,
    ...(description && { description }),
    required,
    ...(Object.keys(schema).length > 0 && { schema }),
    ...(secret && { secret }),
  };
}

function charsOf(texts: string[]): number {
  return sum(texts.map((text) => text.length));
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
