import type { Issue } from '../common/issue.js';
import { type Argument, type Inputs, RUN_PLACEHOLDERS } from './definition.js';
import { isPlaceholder, type Part, sourceOf } from './parts.js';

const BRACED = /\{([^{}"']+)\}/g;
const PLAIN_NAME = /^[A-Za-z_][\w.-]*$/;
const WHOLE = /^\{([A-Za-z_][\w.-]*)\}$/;

/** The names that a template may use, and everything that compiling it finds out. */
export class Scope {
  readonly issues: Issue[] = [];
  readonly warnings = new Set<string>();
  readonly used = new Set<string>();
  /** Undeclared names in places where sending them as text can only be a mistake. */
  readonly unfilled = new Set<string>();
  /** Whether the template holds a GraphQL query, whose reply reports errors in its own way. */
  isGraphql = false;
  private readonly arguments: Map<string, Argument>;
  private readonly variables: Set<string>;

  constructor(inputs: Inputs) {
    this.arguments = new Map(inputs.arguments.map((argument) => [argument.name, argument]));
    this.variables = new Set(inputs.environment.map(({ name }) => name));
  }

  declares(name: string): boolean {
    return this.arguments.has(name) || this.variables.has(name) || RUN_PLACEHOLDERS.includes(name);
  }

  /** The file argument that is the whole of a text, if one is. It counts as used. */
  takeFile(text: string): string | undefined {
    const name = /^\{(.+)\}$/.exec(text.trim())?.[1] ?? '';
    if (this.arguments.get(name)?.dataType !== 'FILE') return undefined;
    this.used.add(name);
    return name;
  }

  /** Refuses each file that has been used since the last such check. */
  refuseFiles(path: Issue['path'], place: string): void {
    for (const { name, dataType } of this.arguments.values()) {
      if (dataType === 'FILE' && this.used.delete(name))
        this.refuse(
          path,
          `The file {${name}} cannot go in ${place}. It can be a part of a multipart form, the whole body, or base64 in a body`,
        );
    }
  }

  argumentsIn(parts: Part[]): Argument[] {
    return parts.filter(isPlaceholder).flatMap(({ name }) => this.arguments.get(name) ?? []);
  }

  /** `{+name}` is a placeholder only in a URL. */
  parse(text: string, { isUrl = false } = {}): Part[] {
    const parts: Part[] = [];
    let from = 0;
    for (const { 0: braced, 1: written = '', index } of text.matchAll(BRACED)) {
      const spansSegments = isUrl && written.startsWith('+') && !this.declares(written);
      const name = spansSegments ? written.slice(1) : written;
      const end = index + braced.length;
      if (!this.claims(name, text[index - 1] === '{' && text[end] === '}')) continue;
      parts.push(text.slice(from, index), spansSegments ? { name, spansSegments } : { name });
      from = end;
    }
    return [...parts, text.slice(from)].filter(Boolean);
  }

  private claims(name: string, doubled: boolean): boolean {
    const declared = this.declares(name);
    if (declared && !doubled) this.used.add(name);
    else if (declared) this.warnings.add(`{{${name}}} is sent as plain text. Write {${name}} to fill it in.`);
    else if (!doubled && PLAIN_NAME.test(name)) {
      this.warnings.add(
        `{${name}} is not a declared argument or environment variable, so it is not filled in.`,
      );
    } else if (!doubled && /^\$\w+$/.test(name)) {
      this.warnings.add(
        `{${name}} is not one of {${RUN_PLACEHOLDERS.join('}, {')}}, so it is not filled in.`,
      );
    }
    return declared && !doubled;
  }

  /** Notes an undeclared `{name}` that is the whole of `parts`. */
  requireWhole(parts: Part[]): void {
    const name = WHOLE.exec(sourceOf(parts))?.[1];
    if (name && !this.declares(name)) this.unfilled.add(name);
  }

  /** Notes every undeclared `{name}` in `parts`, and says whether there was one. */
  requireAll(parts: Part[]): boolean {
    const names = [...sourceOf(parts).matchAll(/(?<!\{)\{\+?([A-Za-z_][\w.-]*)\}/g)]
      .map(([, name = '']) => name)
      .filter((name) => !this.declares(name));
    for (const name of names) this.unfilled.add(name);
    return names.length > 0;
  }

  refuse(path: Issue['path'], message: string): void {
    this.issues.push({ path, message, code: 'invalid_template' });
  }
}
