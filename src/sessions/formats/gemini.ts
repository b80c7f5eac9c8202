import { ExactNumber, isJsonObject, type JsonObject, stringifyJson, toText } from '../../common/json.js';
import { mapSubschemas } from '../../conversations/portable-schema.js';
import { type Format, toCall } from './format.js';
import { newShowing, suitsGemini } from './shown-files.js';

export const gemini: Format = {
  maxTools: 512,
  toTools(tools) {
    const functionDeclarations = tools.map(({ name, description, parameters }): JsonObject => {
      const hasArguments = Object.keys(parameters.properties).length > 0;
      return hasArguments
        ? { name, description, parametersJsonSchema: withoutEmptyChoices(withLongIdsAsText(parameters)) }
        : { name, description };
    });
    return tools.length > 0 ? [{ functionDeclarations }] : [];
  },
  readCall(item) {
    // A part of the reply, or an entry of the SDK's `functionCalls`.
    const call = isJsonObject(item.functionCall) ? item.functionCall : item;
    return call === item && (item.name === undefined || item.type !== undefined)
      ? undefined
      : toCall(call.id, call.name, call.args);
  },
  toMessages(answers) {
    const show = newShowing();
    const parts = answers.map(({ call: { id, name }, run, text }) => {
      const response: JsonObject = run.error ? { error: text } : { output: text };
      const files = show(run)
        .filter(suitsGemini)
        .map(({ mediaType, base64 }) => ({ inlineData: { mimeType: mediaType, data: base64 } }));
      return {
        functionResponse: {
          ...(id === undefined ? {} : { id }),
          name,
          response,
          ...(files.length > 0 && { parts: files }),
        },
      };
    });
    return parts.length > 0 ? [{ role: 'user', parts }] : [];
  },
};

/** Gemini's numbers are doubles. As text a 64-bit id keeps its digits, and is read back as a number. */
function withLongIdsAsText(schema: JsonObject): JsonObject {
  const { format, maximum, enum: choices, description } = schema;
  const isLong =
    format === 'int64' ||
    format === 'uint64' ||
    [maximum, choices].flat().some((value) => value instanceof ExactNumber);
  if (!isLong || ![schema.type].flat().includes('integer')) return mapSubschemas(schema, withLongIdsAsText);
  return {
    type: 'string',
    description: [description, 'An integer, written as text.']
      .filter((part) => typeof part === 'string')
      .join(' '),
    ...(Array.isArray(choices) ? { enum: choices.map(toText) } : { pattern: '^-?[0-9]+$' }),
  };
}

/** Gemini refuses a whole request for an `enum` that holds empty text, so those choices are told in words. */
function withoutEmptyChoices(schema: JsonObject): JsonObject {
  const mapped = mapSubschemas(schema, withoutEmptyChoices);
  const { enum: listed, const: only, ...rest } = mapped;
  const choices = Array.isArray(listed) ? listed : [only];
  if (!choices.includes('')) return mapped;
  const told = `One of ${choices.map((choice) => stringifyJson(choice)).join(', ')}.`;
  return {
    ...rest,
    description: typeof rest.description === 'string' ? `${rest.description} ${told}` : told,
  };
}
