import {
  Document,
  isMap,
  isNode,
  isSeq,
  LineCounter,
  type Node,
  Pair,
  parseDocument,
  Scalar,
  type ScalarTag,
  type ToStringOptions,
  visit,
  YAMLMap,
  YAMLSeq,
} from 'yaml';
import { labelItems } from '../../change-control/documents/places.js';
import type { Issue } from '../../common/issue.js';
import { ExactNumber, isJsonObject, isSameJson, type Json, type JsonObject } from '../../common/json.js';
import { readYaml } from '../../common/yaml.js';

/** Where a file says `{fromEnv: NAME}`. */
export class FromEnv {
  [key: string]: Json;
  constructor(readonly fromEnv: string) {}
}

/** Marks a value that only looks like `{fromEnv: NAME}`, so that stored data can never read the environment. */
const LITERAL = '!literal';
// These hold prose or code, or in a SKILL.md a block of YAML that is read by itself.
const FREE_TEXT = ['description', 'instructions', 'content', 'toolyard'];

export const WHOLE_VALUE =
  '{fromEnv: NAME} must be the whole value, with no quotes. Put any text around it, such as "Bearer ", in the variable. For those very words, put !literal before the quoted text';

const EXACT_NUMBER: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value) => value instanceof ExactNumber,
  resolve: (text) => text,
  stringify: ({ value }) => String(value),
};
// Text such as `no` is quoted, since other programs still read it as YAML 1.1 does.
const WRITING = { customTags: [EXACT_NUMBER], compat: 'yaml-1.1' };
// No line is folded, so that a one-line edit is a one-line diff.
const LAYOUT = {
  lineWidth: 0,
  blockQuote: 'literal',
  flowCollectionPadding: false,
  doubleQuotedAsJSON: true,
} as const;

export function readYamlFile(text: string): Json {
  return readYaml(text, {
    isStrict: true,
    readMapping: (value, tag) =>
      tag !== LITERAL && looksLikeFromEnv(value) ? new FromEnv(value.fromEnv as string) : undefined,
    // Stored as text, it would replace a working secret.
    checkText: (value, tag, field) =>
      tag !== LITERAL && holdsFromEnv(value, field) ? WHOLE_VALUE : undefined,
  });
}

function looksLikeFromEnv(value: JsonObject): boolean {
  return typeof value.fromEnv === 'string' && Object.keys(value).length === 1;
}

function holdsFromEnv(value: unknown, field = ''): boolean {
  return typeof value === 'string' && !FREE_TEXT.includes(field) && /\{\s*fromEnv\s*:/.test(value);
}

/** Returns a function that gives the line of a path, or of as much of it as the text has. */
export function locateIn(text: string): (path: Issue['path']) => number {
  const lineCounter = new LineCounter();
  const { contents } = parseDocument(text, { lineCounter, uniqueKeys: false });
  return (path) => {
    let node: unknown = contents;
    let offset = contents?.range[0] ?? 0;
    for (const step of path) {
      const pair = isMap(node) ? node.items.find(({ key }) => String(key) === String(step)) : undefined;
      const start = pair ? pair.key : isSeq(node) ? node.items[step as number] : undefined;
      if (!isNode(start)) break;
      offset = start.range?.[0] ?? offset;
      node = pair ? pair.value : start;
    }
    return lineCounter.linePos(offset).line;
  };
}

/** Writes a value as YAML. Given the file's present text, it keeps that one's comments and all that has not changed. */
export function writeYamlFile(value: Json, present?: string): string {
  const attempts = [
    () => present && revise(present, value),
    () => print(new Document(toNode(value), WRITING)),
  ];
  for (const attempt of attempts) {
    const text = attempt();
    if (text && saysExactly(text, value)) return text;
  }
  // Some text, such as a line of spaces alone, survives only in quotes.
  return print(new Document(toNode(value), WRITING), { defaultStringType: 'QUOTE_DOUBLE' });
}

function print(document: Document, options?: ToStringOptions): string {
  visit(document, {
    Scalar(key, scalar, path) {
      const field = key === 'value' ? String((path.at(-1) as Pair).key) : undefined;
      if (holdsFromEnv(scalar.value, field)) scalar.tag = LITERAL;
    },
  });
  return document.toString({ ...LAYOUT, ...options });
}

function saysExactly(text: string, value: Json): boolean {
  try {
    return !text.includes('\r') && text.isWellFormed() && isSameJson(readYamlFile(text), value);
  } catch {
    return false;
  }
}

function revise(present: string, value: Json): string | undefined {
  const before = readYamlFile(present);
  if (isSameJson(before, value)) return present;
  const document: Document = parseDocument(present, { ...WRITING, intAsBigInt: true });
  document.contents = reviseNode(document.contents, before, value);
  try {
    return print(document);
  } catch {
    // An alias has lost its anchor.
    return undefined;
  }
}

function reviseNode(node: unknown, before: Json | undefined, value: Json): Node {
  if (
    isNode(node) &&
    !isMap(node) &&
    !isSeq(node) &&
    isSameJson(before, value) &&
    !(value instanceof ExactNumber)
  )
    return node;
  if (
    isMap(node) &&
    isJsonObject(before) &&
    isJsonObject(value) &&
    !looksLikeFromEnv(value) &&
    !looksLikeFromEnv(before)
  ) {
    const pairs = new Map(node.items.map((pair) => [String(pair.key), pair]));
    // The file's own order stays, and a new field follows the one that it follows in an export.
    const items = node.items.filter(({ key }) => Object.hasOwn(value, String(key)));
    let at = 0;
    for (const [name, inner] of Object.entries(value)) {
      const pair = pairs.get(name);
      if (pair) pair.value = reviseNode(pair.value, before[name], inner);
      else items.splice(at, 0, toPair(name, inner));
      at = pair ? items.indexOf(pair) + 1 : at + 1;
    }
    return Object.assign(node, { items, flow: node.flow && node.items.length > 0 });
  }
  if (isSeq(node) && Array.isArray(before) && Array.isArray(value)) {
    const indexes = new Map([...labelItems(before).keys()].map((label, index) => [label, index]));
    const items = [...labelItems(value)].map(([label, item]) => {
      const index = indexes.get(label) ?? -1;
      return reviseNode(node.items[index], before[index], item as Json);
    });
    return Object.assign(node, { items });
  }
  const { comment, commentBefore, spaceBefore } = isNode(node) ? node : new Scalar(null);
  return Object.assign(toNode(value), { comment, commentBefore, spaceBefore });
}

function toNode(value: Json): Node {
  if (Array.isArray(value)) return Object.assign(new YAMLSeq(), { items: value.map(toNode) });
  if (!isJsonObject(value)) return new Scalar(value);
  const map = Object.assign(new YAMLMap(), {
    items: Object.entries(value).map(([name, inner]) => toPair(name, inner)),
  });
  if (!looksLikeFromEnv(value)) return map;
  return Object.assign(map, { flow: true, tag: value instanceof FromEnv ? undefined : LITERAL });
}

function toPair(name: string, value: Json): Pair {
  return new Pair(
    Object.assign(new Scalar(name), name === '<<' && { type: Scalar.QUOTE_DOUBLE }),
    toNode(value),
  );
}
