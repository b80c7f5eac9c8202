import type { Json, JsonObject } from '../../common/json.js';
import type { Api } from './api.js';
import { Unsupported } from './errors.js';
import type { Operation } from './operations.js';
import { swaggerBody, swaggerServers, upgradeParameter } from './swagger.js';
import { asList, asObject, asText, asTexts } from './values.js';

/** An operation's request in OpenAPI 3 terms, with what it inherits from its path and document. */
export interface Endpoint {
  servers: Json[];
  parameters: JsonObject[];
  requestBody: JsonObject | undefined;
  /** The media types of its successful replies. */
  produces: string[];
}

export function readEndpoint(api: Api, { pathItem, definition }: Operation): Endpoint {
  const { root, references } = api;
  const parameters = mergeParameters(api, [...asList(pathItem.parameters), ...asList(definition.parameters)]);
  if (api.isSwagger) {
    const upgraded = parameters.map(upgradeParameter);
    return {
      servers: swaggerServers(root, definition, api.url),
      parameters: upgraded.filter((parameter) => parameter.in !== 'body' && parameter.in !== 'formData'),
      requestBody: swaggerBody(upgraded, asTexts(definition.consumes ?? root.consumes)),
      produces: asTexts(definition.produces ?? root.produces),
    };
  }
  return {
    servers:
      [definition, pathItem, root].map(({ servers }) => asList(servers)).find((list) => list.length) ?? [],
    // Half-converted documents still put `type` on the parameter itself.
    parameters: parameters.map((parameter) => (parameter.type ? upgradeParameter(parameter) : parameter)),
    requestBody: definition.requestBody ? references.resolve(definition.requestBody) : undefined,
    produces: successesOf(api, asObject(definition.responses)).flatMap(({ content }) =>
      Object.keys(asObject(content)),
    ),
  };
}

/** A later parameter replaces an earlier one of the same name and place. */
function mergeParameters({ references, effort }: Api, written: Json[]): JsonObject[] {
  effort.spend(written.length * 10);
  const merged = new Map<string, JsonObject>();
  for (const parameter of written.map((value) => references.resolve(value))) {
    const name = asText(parameter.name);
    merged.set(`${asText(parameter.in)} ${parameter.in === 'header' ? name.toLowerCase() : name}`, parameter);
  }
  return [...merged.values()];
}

/** A reply that is described in another file, or nowhere, is not worth a download or a skipped operation. */
function successesOf({ references }: Api, responses: JsonObject): JsonObject[] {
  const successes = Object.keys(responses).filter((status) => status.startsWith('2'));
  return (Object.keys(responses).some((status) => /^[23]/.test(status)) ? successes : ['default']).flatMap(
    (status): JsonObject[] => {
      const response = asObject(responses[status]);
      try {
        return [asText(response.$ref).startsWith('#') ? references.resolve(response) : response];
      } catch (error) {
        if (error instanceof Unsupported) return [];
        throw error;
      }
    },
  );
}
