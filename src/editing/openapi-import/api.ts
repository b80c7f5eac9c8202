import { isJsonObject, type JsonObject } from '../../common/json.js';
import { Effort } from './effort.js';
import { DocumentError } from './errors.js';
import { explainText } from './explain-text.js';
import { parseText } from './parse-text.js';
import { References, type FetchText } from './references.js';
import { Shapes } from './shapes.js';
import { asText } from './values.js';

/** A parsed document, and the readers that all of its operations share. */
export interface Api {
  root: JsonObject;
  url: string | undefined;
  isSwagger: boolean;
  references: References;
  shapes: Shapes;
  effort: Effort;
}

export function readApi(text: string, url: string | undefined, fetchText: FetchText): Api {
  let root: JsonObject;
  try {
    root = readRoot(text);
  } catch (error) {
    throw (error instanceof DocumentError && explainText(text)) || error;
  }
  const effort = new Effort();
  const references = new References(root, url, fetchText, effort);
  return {
    root,
    url,
    isSwagger: root.openapi === undefined,
    references,
    effort,
    shapes: new Shapes(references, effort),
  };
}

function readRoot(text: string): JsonObject {
  const root = parseText(text);
  if (!isJsonObject(root) || (root.openapi ?? root.swagger) === undefined) {
    throw new DocumentError('This is not an OpenAPI document: it has no "openapi" or "swagger" field', {
      pointer: '',
    });
  }
  const isSwagger = root.openapi === undefined;
  const field = isSwagger ? 'swagger' : 'openapi';
  if (!(isSwagger ? /^2(?:\.|$)/ : /^3(?:\.|$)/).test(asText(root[field]))) {
    throw new DocumentError(`Version "${asText(root[field])}" is not Swagger 2.0 or OpenAPI 3`, {
      pointer: `/${field}`,
    });
  }
  if (!isJsonObject(root.paths)) {
    throw new DocumentError('The document has no "paths" object, so no operations', { pointer: '/paths' });
  }
  return root;
}
