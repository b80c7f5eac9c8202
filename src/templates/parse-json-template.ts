import { compileGraphql } from './compile-graphql.js';
import type { Part, Render } from './parts.js';
import type { Scope } from './scope.js';

export type JsonNode =
  | { kind: 'literal'; text: string }
  | { kind: 'bare'; name: string }
  | { kind: 'string'; parts: Part[] }
  | { kind: 'graphql'; render: Render<string> }
  | { kind: 'container'; open: string; members: Member[]; close: string };

/** An object's member or an array's item, with the spacing around it, so the body is sent as written. */
export interface Member {
  before: string;
  key?: { parts: Part[]; colon: string };
  value: JsonNode;
  after: string;
}

const MAX_DEPTH = 64;
const SPACE = /[ \t\r\n]*/y;
const COLON = /[ \t\r\n]*:[ \t\r\n]*/y;
const BRACED = /\{[^{}"']+\}/y;
const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const STRING_CONTENT = /[ !#-[\]-\uffff]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[ !#-[\]-\uffff]*)*/y;

export class JsonTemplateError extends Error {}

/** Parses JSON in which a declared `{name}` may stand for a value or inside a string. */
export class JsonTemplateParser {
  private at = 0;

  constructor(
    private readonly source: string,
    private readonly scope: Scope,
    private readonly firstLine: number,
  ) {}

  parse(): Member {
    const root = this.member(false, 0);
    if (this.at < this.source.length) this.fail('expected the end of the body');
    return root;
  }

  private member(hasKey: boolean, depth: number): Member {
    const before = this.take(SPACE) ?? '';
    const key = hasKey ? this.key() : undefined;
    // Several GraphQL requests may go as one list.
    const isQuery =
      key?.parts[0] === 'query' && key.parts.length === 1 && depth === (/^\s*\[/.test(this.source) ? 2 : 1);
    const value = (isQuery && this.graphql()) || this.value(depth);
    return { before, key, value, after: this.take(SPACE) ?? '' };
  }

  private key(): Member['key'] {
    if (this.source[this.at] !== '"') this.fail('expected a key in double quotes');
    return { parts: this.string(), colon: this.take(COLON) ?? this.fail('expected ":"') };
  }

  private value(depth: number): JsonNode {
    const bare = this.bare();
    if (bare) return bare;
    const next = this.source[this.at];
    if (next === '"') return { kind: 'string', parts: this.string() };
    if (next === '{' || next === '[') return this.container(next, depth + 1);
    return { kind: 'literal', text: this.take(LITERAL) ?? this.fail('expected a value') };
  }

  private graphql(): JsonNode | undefined {
    const start = this.at;
    const isString = this.skip('"') && this.take(STRING_CONTENT) !== undefined && this.skip('"');
    const render =
      isString && compileGraphql(JSON.parse(this.source.slice(start, this.at)) as string, this.scope);
    if (render) return { kind: 'graphql', render };
    this.at = start;
    return undefined;
  }

  private bare(): JsonNode | undefined {
    const start = this.at;
    const braced = this.take(BRACED);
    const name = braced?.slice(1, -1) ?? '';
    if (this.scope.declares(name)) {
      this.scope.used.add(name);
      return { kind: 'bare', name };
    }
    this.at = start;
    if (/^[\w.-]+$/.test(name)) this.fail(`${braced} is not a declared argument or environment variable`);
    return undefined;
  }

  private string(): Part[] {
    this.at++;
    const content = this.take(STRING_CONTENT) ?? '';
    if (!this.skip('"')) this.fail('expected a closing quote; a line break or backslash must be escaped');
    return this.scope.parse(content);
  }

  private container(open: '{' | '[', depth: number): JsonNode {
    if (depth > MAX_DEPTH) this.fail(`nested deeper than ${MAX_DEPTH} levels`);
    const close = open === '{' ? '}' : ']';
    const start = this.at++;
    this.take(SPACE);
    if (this.skip(close)) return { kind: 'literal', text: this.source.slice(start, this.at) };

    this.at = start + 1;
    const members: Member[] = [];
    do members.push(this.member(open === '{', depth));
    while (this.skip(','));
    if (!this.skip(close)) this.fail(`expected "," or "${close}"`);
    return { kind: 'container', open, members, close };
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const text = pattern.exec(this.source)?.[0];
    this.at += text?.length ?? 0;
    return text;
  }

  private skip(character: string): boolean {
    if (this.source[this.at] !== character) return false;
    this.at++;
    return true;
  }

  private fail(reason: string): never {
    const lines = this.source.slice(0, this.at).split('\n');
    throw new JsonTemplateError(
      `line ${this.firstLine + lines.length - 1}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${reason}`,
    );
  }
}
