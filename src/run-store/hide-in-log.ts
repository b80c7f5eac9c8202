import { isJsonObject, type Json, mapJson, stringifyJson, toText } from '../common/json.js';
import { mapValues } from '../common/lists.js';
import { MIN_SEARCHED_CHARS } from '../platform/secrets/find-secrets.js';
import { Masker } from '../platform/secrets/masker.js';
import { hideNamed, secretsWithin } from '../platform/secrets/named-secrets.js';
import { isSecretPlace, MAY_NAME_SECRET } from '../templates/secret-names.js';
import { hideTyped, MASK } from '../templates/secret-places.js';
import type { StoredDetail } from './run-detail.js';

const MAX_SEARCHED = 10;

/**
 * Masks what a run's caller may have but the log's readers may not: values that stand under a secret's name,
 * such as the `access_token` of a reply. No tool declared them, so the run's own masker does not know them.
 */
export function hideInLog(detail: StoredDetail): StoredDetail {
  // An argument that is named like a secret and still readable has been declared as none.
  const ordinary = Object.entries(isJsonObject(detail.input) ? detail.input : {});
  return hideFound(detail, {
    ordinary: ordinary.flatMap(([name, value]) => (isSecretPlace(name) ? [value] : [])),
  });
}

/** The filtered result without what the whole reply named as secrets, or nothing if it holds none of them. */
export function hideInFiltered(reply: Json, filtered: Json): Json | undefined {
  const named = new Set(MAY_NAME_SECRET.test(stringifyJson(reply)) ? secretsWithin(reply) : []);
  if (named.size === 0) return undefined;
  const hidden = maskerOf([...named]).json(
    mapJson(filtered, (leaf) => (named.has(toText(leaf)) ? MASK : leaf)),
  );
  return stringifyJson(hidden) === stringifyJson(filtered) ? undefined : hidden;
}

function hideFound(
  detail: StoredDetail,
  { known = [], ordinary = [] }: { known?: string[]; ordinary?: Json[] },
): StoredDetail {
  const found = [...known];
  const hide = <T extends Json | undefined>(value: T): T =>
    value === undefined ? value : hideNamed(value, { onFound: (secret) => found.push(secret) });

  const { input, request, output, error, stdout, responseHeaders, headers, partialErrors } = detail;
  const result = hide(output);
  const isResultMasked = found.length > known.length;
  const hidden = {
    // The tool has said which of its arguments are secret, so only what is inside them is looked at.
    input: isJsonObject(input) ? mapValues(input, hide) : hide(input),
    request: hide(request),
    output: result,
    message: hide(error?.message),
    traceback: hide(error?.traceback),
    stdout: hide(stdout),
    responseHeaders: hide(responseHeaders),
    headers: hide(headers),
    partialErrors: hide(partialErrors),
  };
  if (found.length === 0) return detail;

  // The same token may stand elsewhere too, under an ordinary name.
  const masker = maskerOf([...new Set(found)].filter((secret) => !ordinary.includes(secret)));
  const {
    message = '',
    traceback,
    ...fields
  } = Object.fromEntries(
    Object.entries(hidden).map(([name, value]) => [name, value && masker.json(value)]),
  ) as typeof hidden;
  return {
    ...detail,
    ...fields,
    error: error && { ...error, message, traceback },
    masked: detail.masked || isResultMasked,
  };
}

/** The first release did not know a bare `key` for a secret's place, so its rows may show one in a URL. */
export function hideInOldRow(detail: StoredDetail): StoredDetail {
  const url = isJsonObject(detail.request) ? detail.request.url : undefined;
  const query = typeof url === 'string' ? url.split(/[?&]/).slice(1) : [];
  const keys = query
    .filter((pair) => hideTyped(pair) !== pair)
    .map((pair) => pair.slice(pair.indexOf('=') + 1));
  return hideFound(detail, { known: keys });
}

function maskerOf(secrets: string[]): Masker {
  const masker = new Masker();
  masker.addSome(secrets.filter(({ length }) => length >= MIN_SEARCHED_CHARS).slice(0, MAX_SEARCHED));
  return masker;
}
