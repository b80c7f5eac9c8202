import type { Scalar, visitorFn, YAMLMap } from 'yaml';
import { type Json, stringifyJson, toText } from '../common/json.js';
import { parseYamlDocuments, YamlError, yamlLibrary } from '../common/yaml-documents.js';
import { RUN_PLACEHOLDERS } from './definition.js';
import { MarkedText, type Stretch } from './marked-text.js';
import { isPlaceholder, join, type Part, type Placeholder, type Render, wholeOf } from './parts.js';
import type { Scope } from './scope.js';

// YAML takes these for line breaks, or does not allow them, though JSON leaves them as they are.
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;
// Text that means nothing to YAML, wherever it stands.
const PLAIN = /^-?[\w/][\w ./+=-]*(?<! )$/;

interface Found {
  scalar: Scalar;
  /** Set where the scalar is a key. */
  otherKeys?: ReadonlySet<string>;
}

/** Keeps each value inside its scalar. The scalar is filled in as text, and then written anew in double quotes. */
export function compileYaml(parts: Part[], scope: Scope): Render<string> {
  const marked = new MarkedText(parts);
  const found = findScalars(marked);
  if (!found) scope.warnings.add('The body is not valid YAML, so its placeholders take only plain words.');
  const stretches = (found ?? []).map(({ scalar: { type, value, range }, otherKeys }): Stretch => {
    const [start = 0, end = 0] = range ?? [];
    // A block's last line break also ends the line on which the block began.
    const lineEnd = marked.text[end - 1] === '\n' ? '\n' : '';
    const inner = marked.toParts(String(value));
    const render = otherKeys ? compileKey(inner, otherKeys) : compileValue(inner, type === 'PLAIN', scope);
    return { start, end, render: (values) => render(values) + lineEnd };
  });
  return marked.compile(stretches, compileOutside);
}

/** The scalars that hold a placeholder, or nothing if the text is not YAML. */
function findScalars(marked: MarkedText): Found[] | undefined {
  const found: Found[] = [];
  const keysOf = new Map<YAMLMap, Set<string>>();
  const note: visitorFn<Scalar> = (place, scalar, path) => {
    if (!marked.hasPlaceholder(String(scalar.value))) return;
    const map = place === 'key' ? (path.at(-2) as YAMLMap) : undefined;
    if (map && !keysOf.has(map)) keysOf.set(map, new Set(map.items.map(({ key }) => String(key))));
    found.push({ scalar, otherKeys: map && keysOf.get(map) });
  };
  try {
    for (const document of parseYamlDocuments(marked.text, { schema: 'failsafe', resolveKnownTags: false })) {
      if (document.errors.length > 0) return undefined;
      yamlLibrary().visit(document, { Scalar: note });
    }
    return found;
  } catch (error) {
    if (error instanceof YamlError) return undefined;
    throw error;
  }
}

function compileKey(parts: Part[], otherKeys: ReadonlySet<string>): Render<string> {
  const { name } = parts.find(isPlaceholder) as Placeholder;
  return (values) => {
    const text = join(parts, values);
    if (otherKeys.has(text)) values.refuse(name, 'would repeat a key of the YAML body');
    return asJson(text);
  };
}

function compileValue(parts: Part[], isPlain: boolean, scope: Scope): Render<string> {
  const hasArgument = scope.argumentsIn(parts).length > 0;
  const whole = isPlain && hasArgument && wholeOf(parts);
  if (whole) return (values) => asJson(values.get(whole.name) ?? null);
  // A variable has no type, so one such as 8080 is left for YAML to read. What a caller gives stays text.
  const mayStayPlain =
    isPlain &&
    !hasArgument &&
    !parts.some((part) => isPlaceholder(part) && RUN_PLACEHOLDERS.includes(part.name));
  return (values) => {
    const text = join(parts, values);
    return mayStayPlain && PLAIN.test(text) ? text : asJson(text);
  };
}

/** For a placeholder in a comment, a tag or an anchor, which have no way to escape anything. */
function compileOutside(parts: Part[]): Render<string> {
  return (values) =>
    join(parts, values, (value, name) => {
      const text = toText(value);
      if (text !== '' && !PLAIN.test(text))
        values.refuse(name, 'stands outside the values of the YAML body, so it can hold only plain words');
      return text;
    });
}

function asJson(value: Json): string {
  return stringifyJson(value).replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
