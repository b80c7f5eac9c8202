import type { Json, JsonObject } from '../../common/json.js';
import { asText, asTexts, isTrue, own } from './values.js';

// Swagger 2.0's requests in OpenAPI 3 terms. References are left alone, so they still point into the document.

const FORM_TYPES = /^(?:application\/x-www-form-urlencoded|multipart\/form-data)/i;
const COLLECTION_FORMATS: Record<string, JsonObject> = {
  csv: { explode: false },
  multi: { explode: true },
  ssv: { style: 'spaceDelimited', explode: false },
  tsv: { style: 'tabDelimited', explode: false },
  pipes: { style: 'pipeDelimited', explode: false },
};

export function swaggerServers(root: JsonObject, operation: JsonObject, documentUrl?: string): Json[] {
  const origin = documentUrl ? new URL(documentUrl) : undefined;
  const host = asText(root.host).replace(/^https?:\/\/|\/$/g, '') || origin?.host;
  const basePath = asText(root.basePath).replace(/^\/?/, '/');
  const schemes = asTexts(operation.schemes ?? root.schemes);
  const plain = schemes.length > 0 ? !schemes.includes('https') : origin?.protocol === 'http:';
  return [{ url: host ? `${plain ? 'http' : 'https'}://${host}${basePath}` : basePath }];
}

export function upgradeParameter(parameter: JsonObject): JsonObject {
  const { name = '', in: place = '', required = false, ...schema } = parameter;
  if (schema.schema) return parameter;
  const serialization =
    schema.type === 'array' && own(COLLECTION_FORMATS, asText(schema.collectionFormat) || 'csv');
  return { name, in: place, required, description: asText(schema.description), schema, ...serialization };
}

/** The request body that `body` or `formData` parameters describe. */
export function swaggerBody(parameters: JsonObject[], consumes: string[]): JsonObject | undefined {
  const body = parameters.findLast((parameter) => parameter.in === 'body');
  if (body) {
    const types = consumes.length > 0 ? consumes : ['application/json'];
    return {
      ...body,
      content: Object.fromEntries(types.map((type) => [type, { schema: body.schema ?? {} }])),
    };
  }
  const fields = parameters.filter((parameter) => parameter.in === 'formData');
  return fields.length > 0 ? formBody(fields, consumes) : undefined;
}

function formBody(fields: JsonObject[], consumes: string[]): JsonObject {
  const type = consumes.find((type) => FORM_TYPES.test(type)) ?? 'application/x-www-form-urlencoded';
  const schema = {
    type: 'object',
    properties: Object.fromEntries(fields.map((field) => [asText(field.name), field.schema ?? {}])),
    required: fields.filter((field) => isTrue(field.required)).map((field) => asText(field.name)),
  };
  const encoding = Object.fromEntries(fields.map((field) => [asText(field.name), field]));
  return { required: schema.required.length > 0, content: { [type]: { schema, encoding } } };
}
