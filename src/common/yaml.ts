import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type ParsedNode,
  type Scalar,
  type YAMLMap,
} from 'yaml';
import { isJsonObject, type Json, type JsonObject, parseNumber, toText } from './json.js';
import { parseYamlDocuments, YamlError } from './yaml-documents.js';

export interface YamlOptions {
  /** Refuses a repeated key, and takes a number that JSON would not write so, such as `+4917` or `0x1F`, for text. */
  isStrict?: boolean;
  /** May return something else for a mapping to stand for. */
  readMapping?(value: JsonObject, tag: string | undefined): Json | undefined;
  /** May return why a text is refused. `field` is its key, if it is a mapping's value. */
  checkText?(text: string, tag: string | undefined, field: string | undefined): string | undefined;
}

const MAX_ALIASED_VALUES = 2_000_000;
const CHARS_PER_VALUE = 50;

/** Reads YAML that has Unix line endings, keeping every number's digits. */
export function readYaml(text: string, options: YamlOptions = {}): Json {
  return new YamlReader(options).parse(text);
}

/** The library's `toJS` rounds decimals and limits how often an anchor is used, not how much it expands to. */
class YamlReader {
  private readonly lines = new LineCounter();
  private readonly anchors = new Map<string, { value: Json; size: number }>();
  private written = 0;
  private aliased = 0;

  constructor(private readonly options: YamlOptions) {}

  parse(text: string): Json {
    const [first, second] = parseYamlDocuments(text, { schema: 'core', intAsBigInt: true }, this.lines);
    const { contents, errors } = first as Document.Parsed;
    if (errors[0])
      this.fail(`The document is not valid JSON or YAML: ${errors[0].message}`, errors[0].pos[0]);
    if (second) this.fail('The text holds more than one YAML document', second.range[0]);
    return this.read(contents);
  }

  private read(node: ParsedNode | null, field?: string): Json {
    if (node === null) return null;
    if (isAlias(node)) return this.expand(node.source, node.range[0]);
    const before = this.written + this.aliased;
    this.written += isScalar(node) ? 1 + node.source.length / CHARS_PER_VALUE : 1;
    const refusal = isScalar(node) && this.options.checkText?.(node.source, node.tag, field);
    if (refusal) this.fail(refusal, node.range[0]);
    const value = this.valueOf(node);
    // Known only once it is complete, so an anchor cannot hold itself.
    if (node.anchor) this.anchors.set(node.anchor, { value, size: this.written + this.aliased - before });
    return value;
  }

  private valueOf(node: ParsedNode): Json {
    if (isSeq(node)) return node.items.map((item) => this.read(item));
    if (isScalar(node)) return scalar(node, this.options);
    if (!isMap(node)) return null;
    const value = this.mapping(node);
    return this.options.readMapping?.(value, node.tag) ?? value;
  }

  private mapping(node: YAMLMap.Parsed): JsonObject {
    const own = new Map<string, Json>();
    const sources: Json[] = [];
    for (const { key, value } of node.items) {
      const name = toText(this.read(key));
      if (this.options.isStrict && own.has(name)) this.fail(`${name} is given twice`, key.range[0]);
      if (name === '<<' && isScalar(key) && key.type === 'PLAIN') sources.push(this.read(value));
      else own.set(name, this.read(value, name));
    }
    const merged = sources
      .flat()
      .reverse()
      .flatMap((source) => (isJsonObject(source) ? Object.entries(source) : []));
    return Object.fromEntries([...merged, ...own]);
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
    throw new YamlError(reason, { line, column: col });
  }
}

function scalar({ value, source }: Scalar.Parsed, { isStrict }: YamlOptions): Json {
  if (typeof value === 'number' || typeof value === 'bigint') {
    // A zip code such as 01234 is text to its author, whatever YAML makes of it.
    if (/^0\d/.test(source)) return source;
    return parseNumber(source) ?? (isStrict ? undefined : parseNumber(String(value))) ?? source;
  }
  return value === null || typeof value === 'boolean' ? value : source;
}
