import type { Json } from '../../common/json.js';
import { isJsonType } from '../../templates/compile-body.js';
import type { Context } from './context.js';
import type { Endpoint } from './endpoint.js';
import { asText } from './values.js';

/** The `Accept` header that an operation needs, if the usual wildcard will not do. */
export function chooseAccept({ parameters, produces }: Endpoint, { shapes }: Context): string | undefined {
  const declared = parameters.find(
    (parameter) => parameter.in === 'header' && /^accept$/i.test(asText(parameter.name)),
  );
  const shape = declared && shapes.orAnything(declared.schema, () => undefined);
  const named = [shape?.fallback, ...(shape?.values ?? []), declared?.example].filter(isMediaType);
  if (named.length > 0) return named[0] === shape?.fallback ? named[0] : preferJson(named);

  const types = [...new Set(produces)].filter(isMediaType).filter((type) => !type.includes('/problem+'));
  const isOpen = produces.includes('*/*') && !types.includes('application/json');
  const isPlain = produces.every((type) => type === 'application/json');
  return isOpen || isPlain || types.length === 0 ? undefined : preferJson(types);
}

function preferJson(types: string[]): string {
  const isJson = (type: string): boolean => isJsonType(type.split(';')[0]?.trim().toLowerCase() ?? '');
  return (
    types.find((type) => type === 'application/json') ?? types.find(isJson) ?? types.slice(0, 10).join(', ')
  );
}

function isMediaType(value: Json | undefined): value is string {
  return typeof value === 'string' && /^[\w.+-]+\/[\w.+-]+(?:[;,][ -z]{1,200})?$/.test(value);
}
