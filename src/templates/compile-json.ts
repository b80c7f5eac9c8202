import { type Json, stringifyJson, toText } from '../common/json.js';
import { type JsonNode, JsonTemplateError, JsonTemplateParser, type Member } from './parse-json-template.js';
import { isPlaceholder, join, type Part, type Render, wholeOf } from './parts.js';
import type { Scope } from './scope.js';
import type { Values } from './values.js';

/** Renders JSON text, or nothing where the value is left out. */
type RenderJson = Render<string | undefined>;

export function compileJson(source: string, scope: Scope, firstLine = 1): RenderJson {
  try {
    return compileMember(new JsonTemplateParser(source, scope, firstLine).parse(), scope);
  } catch (error) {
    if (!(error instanceof JsonTemplateError)) throw error;
    scope.refuse(['body'], `body is not valid JSON at ${error.message}`);
    return () => undefined;
  }
}

function compileMember({ before, key, value, after }: Member, scope: Scope): RenderJson {
  const renderValue = compileNode(value, scope);
  return (values) => {
    const text = renderValue(values);
    if (text === undefined || (key && isOmitted(key.parts, values))) return undefined;
    return before + (key ? quote(key.parts, values) + key.colon : '') + text + after;
  };
}

function compileNode(node: JsonNode, scope: Scope): RenderJson {
  switch (node.kind) {
    case 'literal':
      return () => node.text;
    case 'bare':
      return (values) => {
        const value = values.get(node.name);
        return value === undefined ? undefined : stringifyJson(value);
      };
    case 'string':
      return compileString(node.parts, scope);
    case 'graphql':
      return (values) => JSON.stringify(node.render(values));
    case 'container': {
      const members = node.members.map((member) => compileMember(member, scope));
      const keys = node.members.flatMap(({ key }) => (key ? [key.parts] : []));
      const hasFilledKeys = keys.flat().some(isPlaceholder);
      return (values) => {
        if (hasFilledKeys) refuseRepeatedKeys(keys, values);
        const texts = members.map((render) => render(values)).filter((text) => text !== undefined);
        return node.open + texts.join(',') + node.close;
      };
    }
  }
}

function compileString(parts: Part[], scope: Scope): RenderJson {
  scope.requireWhole(parts);
  const whole = wholeOf(parts);
  return (values) => {
    if (isOmitted(parts, values)) return undefined;
    return whole && values.get(whole.name) === null ? 'null' : quote(parts, values);
  };
}

function isOmitted(parts: Part[], values: Values): boolean {
  const whole = wholeOf(parts);
  return whole !== undefined && values.get(whole.name) === undefined;
}

const escapeText = (value: Json): string => JSON.stringify(toText(value)).slice(1, -1);

function quote(parts: Part[], values: Values): string {
  return `"${join(parts, values, escapeText)}"`;
}

// A repeated key would let a value replace another member.
function refuseRepeatedKeys(keys: Part[][], values: Values): void {
  const seen = new Map<unknown, Part[]>();
  for (const parts of keys.filter((key) => !isOmitted(key, values))) {
    const key: unknown = JSON.parse(quote(parts, values));
    const earlier = seen.get(key);
    const placeholder = earlier && [...earlier, ...parts].find(isPlaceholder);
    if (placeholder)
      values.refuse(placeholder.name, 'fills a JSON key, and would repeat another key of its object');
    seen.set(key, parts);
  }
}
