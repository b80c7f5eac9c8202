import { isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type { ParsedNode, Scalar, YAMLMap } from 'yaml';
import { parseNumber, toText, tryParseJson, type Json } from '../../common/json.js';
import { DocumentError } from './errors.js';
import { asObject } from './values.js';

const MAX_ALIASED_VALUES = 2_000_000;
const CHARS_PER_VALUE = 50;

/** Reads JSON or YAML, keeping every number's digits. */
export function parseText(source: string): Json {
  const text = source.replace(/^\uFEFF/, '');
  // JSON is YAML too, so the slower parser also finds the line and column of a fault in JSON.
  return tryParseJson(text) ?? new YamlReader().parse(text.replace(/\r\n?/g, '\n'));
}

/** The library's `toJS` rounds decimals and limits how often an anchor is used, not how much it expands to. */
class YamlReader {
  private readonly lines = new LineCounter();
  private readonly anchors = new Map<string, { value: Json; size: number }>();
  private written = 0;
  private aliased = 0;

  parse(text: string): Json {
    const { contents, errors } = parseDocument(text, {
      lineCounter: this.lines,
      schema: 'core',
      intAsBigInt: true,
      uniqueKeys: false,
      prettyErrors: false,
    });
    if (errors[0])
      this.fail(`The document is not valid JSON or YAML: ${errors[0].message}`, errors[0].pos[0]);
    return this.read(contents);
  }

  private read(node: ParsedNode | null): Json {
    if (node === null) return null;
    if (isAlias(node)) return this.expand(node.source, node.range[0]);
    const before = this.written + this.aliased;
    this.written += isScalar(node) ? 1 + node.source.length / CHARS_PER_VALUE : 1;
    const value = this.valueOf(node);
    // Known only once it is complete, so an anchor cannot hold itself.
    if (node.anchor) this.anchors.set(node.anchor, { value, size: this.written + this.aliased - before });
    return value;
  }

  private valueOf(node: ParsedNode): Json {
    if (isSeq(node)) return node.items.map((item) => this.read(item));
    if (isMap(node)) return this.mapping(node);
    return isScalar(node) ? scalar(node) : null;
  }

  private mapping(node: YAMLMap.Parsed): Json {
    const entries = node.items.map(({ key, value }) => [toText(this.read(key)), this.read(value)] as const);
    const merged = entries
      .flatMap(([key, value]) => (key === '<<' ? value : []))
      .reverse()
      .flatMap((source) => Object.entries(asObject(source)));
    return Object.fromEntries([...merged, ...entries.filter(([key]) => key !== '<<')]);
  }

  private expand(name: string, offset: number): Json {
    const anchor = this.anchors.get(name);
    if (!anchor) this.fail(`The alias *${name} has no complete anchor before it`, offset);
    this.aliased += anchor.size;
    if (this.aliased > MAX_ALIASED_VALUES) {
      this.fail(`The document's aliases expand to more than ${MAX_ALIASED_VALUES} values`, offset);
    }
    return anchor.value;
  }

  private fail(reason: string, offset: number): never {
    const { line, col } = this.lines.linePos(offset);
    throw new DocumentError(reason, { line, column: col });
  }
}

function scalar({ value, source }: Scalar.Parsed): Json {
  if (typeof value === 'number' || typeof value === 'bigint') {
    // A zip code such as 01234 is text to its author, whatever YAML makes of it.
    if (/^0\d/.test(source)) return source;
    return parseNumber(source) ?? parseNumber(String(value)) ?? source;
  }
  return value === null || typeof value === 'boolean' ? value : source;
}
