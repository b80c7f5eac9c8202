import type { JsonObject } from '../../common/json.js';
import { HEADER_NAME, SET_BY_TRANSPORT } from '../../templates/compile-headers.js';
import type { Header, Parameter } from '../../templates/definition.js';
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
    const path = written.replace(/#.*/s, '').replace(/\{([^{}]+)\}/g, (_, name: string) => {
      const text = filled.get(name) ?? this.pathValue(unused.get(name) ?? this.takeFromQuery(name));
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
      if (isJson(parameter)) return toJsonEntries(field, this.inputs);
      const style = parameter.style ?? (isOnly(field.shape, 'array') ? undefined : 'form');
      return toEntries(field, { ...parameter, ...(style && { style }) }, this.inputs);
    });
  }

  headers(): Header[] {
    const headers = this.in('header').map((parameter) => ({
      key: asText(parameter.name),
      value: this.text(parameter),
    }));
    const cookies = this.in('cookie').map((parameter) => {
      const name = asText(parameter.name);
      if (!isTrue(parameter.required) && !this.context.binding(name)) {
        this.context.warn(`Optional cookie "${name}" is sent empty when it is omitted`);
      }
      return `${name}=${this.text(parameter)}`;
    });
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

  private pathValue(parameter: JsonObject): string {
    if (isJson(parameter)) return this.text(parameter, encodeURIComponent);
    return toPathText(this.field(parameter), parameter, this.inputs, this.context);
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
