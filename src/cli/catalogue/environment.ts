import type { Schemas } from '../../../sdk/src/index.js';
import type { Issue } from '../../common/issue.js';
import { isJsonObject, type Json, type JsonObject } from '../../common/json.js';
import { readEnvironment } from '../../platform/config/environment.js';
import { isSecretName } from '../../templates/secret-names.js';
import type { Found } from './read-folder.js';
import type { Remark, Source } from './source.js';
import { FromEnv } from './yaml-file.js';

const SHELL_VARIABLE = /\$\{([A-Z][A-Z\d_]{2,100})\}|\$\{\{/;
// These fields hold prose or code, where `${NAME}` is no mistake.
const FREE_TEXT = ['description', 'instructions', 'content', 'body'];
const ADDRESS = /^https?:\/\/[^?#@\s]*$/;

/** Fills in each `fromEnv` of an apply, and keeps those values out of what is printed, which often goes to a CI log. */
export class Environment {
  readonly warnings: Remark[] = [];
  private readonly variables = readEnvironment();
  /** The variable that gave each value. */
  private readonly origins = new Map<string, string>();

  constructor(private readonly problems: Remark[]) {}

  /** Returns the resource with no source if a variable is missing. */
  fill(found: Found): Found {
    const { source } = found;
    if (!source) return found;
    const before = this.problems.length;
    const doc = this.fillIn(source.doc, [], { ...found, source }) as JsonObject;
    return { ...found, source: this.problems.length > before ? undefined : { ...source, doc } };
  }

  /** An address stays readable, since it is what a reviewer must see. */
  hideIn(report: Schemas['ApplyReport']): Schemas['ApplyReport'] {
    if (this.origins.size === 0) return report;
    const hide = (value: unknown): unknown => {
      const name = typeof value === 'string' && !ADDRESS.test(value) && this.origins.get(value);
      if (name) return `(from $${name})`;
      if (Array.isArray(value)) return value.map(hide);
      return value?.constructor === Object
        ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, hide(item)]))
        : value;
    };
    const hideDifference = ({ path, before, after }: Schemas['Difference']): Schemas['Difference'] => {
      const isFromEnv = typeof after === 'string' && hide(after) !== after;
      return {
        path,
        before: isFromEnv && before !== undefined ? '(another value)' : hide(before),
        after: hide(after),
      };
    };
    return {
      ...report,
      changes: report.changes.map((change) => ({ ...change, diff: change.diff.map(hideDifference) })),
    };
  }

  private fillIn(value: Json, path: Issue['path'], found: Required<Found>): Json {
    if (typeof value === 'string') this.checkText(value, path, found);
    if (value instanceof FromEnv) return this.read(value.fromEnv, path, found.source);
    if (Array.isArray(value)) return value.map((item, index) => this.fillIn(item, [...path, index], found));
    if (!isJsonObject(value)) return value;
    const filled = Object.fromEntries(
      Object.entries(value).map(([name, item]) => [name, this.fillIn(item, [...path, name], found)]),
    );
    // A value from STRIPE_SECRET_KEY is a secret, whatever its entry is called.
    const given = value.value ?? value.defaultValue;
    const isEntry = ['environment', 'arguments', 'parameters'].includes(path.at(-2) as string);
    return isEntry && given instanceof FromEnv && isSecretName(given.fromEnv)
      ? { secret: true, ...filled }
      : filled;
  }

  /** An empty variable counts as unset, since that is how CI systems give a secret that they lack. */
  private read(name: string, path: Issue['path'], source: Source): string {
    const value = (Object.hasOwn(this.variables, name) && this.variables[name]) || '';
    if (value) this.origins.set(value, name);
    else
      this.problems.push({
        ...source.locate(path),
        message: `The environment variable ${name} is not set, or is empty`,
      });
    return value;
  }

  /**
   * Warns of `${NAME}`, which is not filled in. In a credential it is an error, since a secret is never shown
   * again and nobody would notice.
   */
  private checkText(text: string, path: Issue['path'], { list, source }: Required<Found>): void {
    const match = FREE_TEXT.includes(path.at(-1) as string) ? null : SHELL_VARIABLE.exec(text);
    if (!match) return;
    const message = `\${…} is not filled in from the environment. Make the whole value {fromEnv: ${match[1] ?? 'NAME'}}`;
    (list === 'credentials' ? this.problems : this.warnings).push({ ...source.locate(path), message });
  }
}
