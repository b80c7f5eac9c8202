import { JSONSchemaFaker } from 'json-schema-faker';
import { withDoubles } from '../../dist/src/common/json.js';
import { compileArguments, schemaOf } from '../../dist/src/templates/compile-arguments.js';
import { compileRequest } from '../../dist/src/templates/compile-request.js';

const ATTEMPTS = 30;
/** Three calls a tool: with required values only, with about half of the optional ones, and with all. */
const OPTIONAL_SHARES = [0, 0.5, 1];
const FILE_TEXT = 'A small file.';
const FILE = {
  id: `file_${'0'.repeat(32)}`,
  name: 'note.txt',
  contentType: 'text/plain',
  size: FILE_TEXT.length,
};

/** A checker for each argument alone, so that one bad value does not redraw the others. */
const checkers = new WeakMap();

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

/** Requests for arguments made from the tool's own schemas, as a model's are. `undefined` where none passed. */
export function generateRequests(tool) {
  const template = compileRequest(tool);
  const checker = compileArguments(tool.arguments);
  const [issue] = [...template.issues, ...checker.issues];
  if (issue) throw new Error(`${tool.operation} does not compile: ${issue.message}`);
  // A bound secret is a variable of the tool.
  const variables = tool.environment.map(({ name, value }) => [name, value]);

  return OPTIONAL_SHARES.map((share) => {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const given = tool.arguments.filter(({ required }) => required || random() < share);
      const input = Object.fromEntries(given.map((item) => [item.name, generate(item, share)]));
      const { values, issues } = checker.check(input);
      const files = given.filter(({ dataType }) => dataType === 'FILE').map(({ name }) => [name, FILE]);
      const rendered =
        issues.length === 0 && template.render(new Map([...variables, ...values]), new Map(files));
      if (rendered && rendered.issues.length === 0) return withFileContents(rendered.request);
    }
    return undefined;
  });
}

/** A rendered body only names its files. What is sent is its pieces. */
function withFileContents({ pieces, ...request }) {
  const textOf = (piece) =>
    typeof piece === 'string' ? piece : piece.isBase64 ? btoa(FILE_TEXT) : FILE_TEXT;
  return pieces ? { ...request, body: pieces.map(textOf).join('') } : request;
}

function generate(argument, share) {
  if (argument.dataType === 'FILE') return FILE.id;
  if (!checkers.has(argument)) checkers.set(argument, compileArguments([argument]));
  JSONSchemaFaker.option({
    random,
    optionalsProbability: share,
    fillProperties: false,
    failOnInvalidTypes: false,
    failOnInvalidFormat: false,
  });
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const value = JSONSchemaFaker.generate(withDoubles(schemaOf(argument)));
    if (checkers.get(argument).check({ [argument.name]: value }).issues.length === 0) return value;
  }
  return undefined;
}

/** Adds what a credential would, following the import's own advice. */
export function signIn(request, warnings) {
  const headers = new Map();
  const url = new URL(request.url);
  const query = [];
  for (const warning of warnings) {
    const [, place, key] = /API_KEY with in (HEADER|QUERY),? (?:and )?key "([^"]+)"/.exec(warning) ?? [];
    if (place === 'QUERY') query.push(`${encodeURIComponent(key)}=secret`);
    else if (place) headers.set(key, headers.get(key) ?? 'secret');
    else if (/type BASIC/.test(warning)) headers.set('Authorization', `Basic ${btoa('user:secret')}`);
    else if (/type (BEARER|OAUTH2)/.test(warning)) headers.set('Authorization', 'Bearer secret');
  }
  const own = request.headers.filter(({ key }) => !headers.has(key));
  return {
    ...request,
    url: query.length > 0 ? `${request.url}${url.search ? '&' : '?'}${query.join('&')}` : request.url,
    headers: [...own, ...[...headers].map(([key, value]) => ({ key, value }))],
  };
}
