import { isJsonObject, type JsonObject, toText } from '../../common/json.js';
import { HEADER_NAME, SET_BY_TRANSPORT } from '../../templates/compile-headers.js';
import type { Header, Parameter } from '../../templates/definition.js';
import { isSecretPlace } from '../../templates/secret-names.js';
import type { Context } from './context.js';
import { Unsupported } from './errors.js';
import { toPathText } from './path-styles.js';
import type { Security } from './security.js';
import {
  asJsonField,
  asSimpleField,
  toEntries,
  toJsonEntries,
  toSimpleText,
  withoutNull,
} from './serialization.js';
import { isOnly } from './shape.js';
import type { Field, ToolInputs } from './tool-inputs.js';
import { asObject, asText, isTrue } from './values.js';

const PLACES = ['path', 'query', 'header', 'cookie'];
// OpenAPI says to ignore the first two as parameters. The others belong to the HTTP client.
const NOT_A_PARAMETER = /^(?:accept|content-type|accept-encoding|host)$/i;

// How documents write a path parameter that spans segments: `{+name}`, `{name+}`, `{*name}` or `{name=**}`.
const GREEDY_MARK = /^[+*]|(?:\+|=\*\*)$/;
// A default of such a header is a sample. Sent each time, it would make every write a repeat of the first.
const DIFFERS_EACH_TIME = /idempoten|nonce|(?:request|correlation|trace|transaction)[-_]?id|timestamp|date$/i;
const SPANS_SEGMENTS = ['x-multi-segment', 'allowReserved', 'x-ms-skip-url-encoding'];

/** Writes an operation's parameters into the path, query and headers of a template. */
export class ParameterWriter {
  private readonly parameters: JsonObject[];

  constructor(
    declared: JsonObject[],
    private readonly security: Security,
    private readonly inputs: ToolInputs,
    private readonly context: Context,
  ) {
    this.parameters = [...declared, ...this.boundKeys(declared)].filter((parameter) =>
      this.isSent(parameter),
    );
  }

  /** Some documents tell operations on one path apart by a `#fragment`, which is never sent. */
  path(written: string): string {
    const unused = new Map(this.in('path').map((parameter) => [asText(parameter.name), parameter]));
    const filled = new Map<string, string>();
    const path = written.replace(/#.*/s, '').replace(/\{([^{}]+)\}/g, (_, braced: string) => {
      const name = unused.has(braced) ? braced : braced.replace(GREEDY_MARK, '');
      const text =
        filled.get(name) ??
        this.pathValue(unused.get(name) ?? this.takeFromQuery(name), GREEDY_MARK.test(braced));
      filled.set(name, text);
      unused.delete(name);
      return text;
    });
    for (const name of unused.keys())
      this.context.warn(`Path parameter "${name}" is not in the path, so it is left out`);
    return path.replace(/^\/?/, '/');
  }

  query(): Parameter[] {
    return this.in('query').flatMap((parameter) => {
      const field = this.field(parameter);
      const fixed = this.fixedValue(parameter);
      if (fixed !== undefined) return { key: field.name, value: fixed };
      if (isJson(parameter)) return toJsonEntries(field, this.inputs);
      const style = parameter.style ?? (isOnly(field.shape, 'array') ? undefined : 'form');
      return toEntries(field, { ...parameter, ...(style && { style }) }, this.inputs);
    });
  }

  headers(): Header[] {
    const headers = this.in('header').map((parameter) => ({
      key: asText(parameter.name),
      value: this.fixedValue(parameter) ?? this.text(parameter),
    }));
    const cookies = this.in('cookie').map((parameter) => `${asText(parameter.name)}=${this.text(parameter)}`);
    return cookies.length > 0 ? [...headers, { key: 'Cookie', value: cookies.join('; ') }] : headers;
  }

  /** A tool has one credential, so an API that wants two keys gets the other from `bind`. */
  private boundKeys(declared: JsonObject[]): JsonObject[] {
    const names = new Set(declared.map((parameter) => asText(parameter.name)));
    return this.security.keys().flatMap((key) => {
      const name = asText(key.name);
      if (names.has(name) || !this.context.binding(name)) return [];
      names.add(name);
      return [{ name, in: asText(key.in), required: true, schema: { type: 'string', format: 'password' } }];
    });
  }

  private isSent(parameter: JsonObject): boolean {
    const [name, place] = [asText(parameter.name), asText(parameter.in)];
    if (!name || !PLACES.includes(place) || (place === 'header' && !HEADER_NAME.test(name))) {
      const problem = `Parameter "${name}" in "${place}" cannot be sent`;
      if (isTrue(parameter.required)) throw new Unsupported(problem);
      this.context.warn(`${problem}, so it is left out`);
      return false;
    }
    if (place === 'header' && SET_BY_TRANSPORT.test(name)) return false;
    if (this.context.binding(name)) return true;
    if (place === 'header' && NOT_A_PARAMETER.test(name)) return false;
    if (!this.security.repeats(place, name, asText(parameter.description))) return true;
    this.context.warn(signInWarning(name, place));
    return false;
  }

  /** A name in the path that is no path parameter: a query parameter written there, or just undeclared. */
  private takeFromQuery(name: string): JsonObject {
    const index = this.parameters.findIndex(
      (parameter) => parameter.in === 'query' && parameter.name === name,
    );
    const [parameter] = index < 0 ? [] : this.parameters.splice(index, 1);
    return { schema: { type: 'string' }, ...parameter, name, in: 'path' };
  }

  private pathValue(parameter: JsonObject, isGreedy: boolean): string {
    if (isJson(parameter)) return this.text(parameter, encodeURIComponent);
    const text = toPathText(this.field(parameter), parameter, this.inputs, this.context);
    if (!isGreedy && !SPANS_SEGMENTS.some((mark) => isTrue(parameter[mark]))) return text;
    return text.replaceAll('{', '{+').replaceAll('%2F', '/');
  }

  /** What a required parameter must be anyway, such as an API's version, is not asked of the model. */
  private fixedValue(parameter: JsonObject): string | undefined {
    const { name, required, secret, shape } = this.field(parameter);
    if (!required || secret || isJson(parameter) || this.context.binding(name)) return undefined;
    const [only, ...others] = shape.values ?? [];
    const fixed =
      only !== undefined && others.length === 0
        ? only
        : parameter.in === 'header' && others.length === 0 && !DIFFERS_EACH_TIME.test(name)
          ? shape.fallback
          : undefined;
    // A default of a parameter with a secret's name is only a sample, so it is never sent.
    const isUsable =
      fixed !== undefined && !isJsonObject(fixed) && !Array.isArray(fixed) && !isSecretPlace(name);
    return isUsable && !/[{}\p{Cc}]/u.test(toText(fixed)) ? toText(fixed) : undefined;
  }

  private text(parameter: JsonObject, encode?: (text: string) => string): string {
    const field = this.field(parameter);
    const sendable = isJson(parameter) ? asJsonField(field) : asSimpleField(field, parameter);
    return toSimpleText(this.inputs.fill(sendable), encode);
  }

  private field(parameter: JsonObject): Field {
    const [media] = Object.values(asObject(parameter.content));
    const shape = this.context.shapes.orAnything(
      parameter.schema ?? asObject(media).schema,
      this.context.warn,
    );
    return withoutNull({
      name: asText(parameter.name),
      place: asText(parameter.in),
      shape,
      required: parameter.in === 'path' || isTrue(parameter.required),
      description: asText(parameter.description) || (shape.description ?? ''),
      secret:
        shape.secret ||
        this.security.repeats(asText(parameter.in), asText(parameter.name), asText(parameter.description)),
    });
  }

  private in(place: string): JsonObject[] {
    return this.parameters.filter((parameter) => parameter.in === place);
  }
}

export function signInWarning(name: string, place: string): string {
  return `"${name}" in the ${place} carries the sign-in, so it is not an argument. Use a credential, or bind it`;
}

function isJson(parameter: JsonObject): boolean {
  return Object.keys(asObject(parameter.content))[0]?.includes('json') ?? false;
}
