import type { Scalar } from 'yaml';
import { type Json, stringifyJson, toText } from '../common/json.js';
import { parseYamlDocuments, YamlError, yamlLibrary } from '../common/yaml-documents.js';
import { MarkedText, type Stretch } from './marked-text.js';
import { join, type Part, type Render, wholeOf } from './parts.js';
import type { Scope } from './scope.js';

// YAML takes these for line breaks, or does not allow them, though JSON leaves them as they are.
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;
// Text that means nothing to YAML, wherever it stands.
const PLAIN = /^-?[\w/][\w ./+=-]*(?<! )$/;

/** Keeps each value inside its scalar. The scalar is filled in as text, and then written anew in double quotes. */
export function compileYaml(parts: Part[], scope: Scope): Render<string> {
  const marked = new MarkedText(parts);
  const scalars = findScalars(marked.text);
  if (!scalars) scope.warnings.add('The body is not valid YAML, so its placeholders take only plain words.');
  const stretches = (scalars ?? [])
    .filter(({ value }) => marked.hasPlaceholder(String(value)))
    .map(({ type, value, range }): Stretch => {
      const [start = 0, end = 0] = range ?? [];
      // A block's last line break also ends the line on which the block began.
      const lineEnd = marked.text[end - 1] === '\n' ? '\n' : '';
      const render = compileScalar(marked.toParts(String(value)), type === 'PLAIN', scope);
      return { start, end, render: (values) => render(values) + lineEnd };
    });
  return marked.compile(stretches, compileOutside);
}

/** Returns nothing for text that is not YAML. */
function findScalars(text: string): Scalar[] | undefined {
  const scalars: Scalar[] = [];
  try {
    for (const document of parseYamlDocuments(text, { schema: 'failsafe', resolveKnownTags: false })) {
      if (document.errors.length > 0) return undefined;
      yamlLibrary().visit(document, { Scalar: (_, scalar) => void scalars.push(scalar) });
    }
    return scalars;
  } catch (error) {
    if (error instanceof YamlError) return undefined;
    throw error;
  }
}

function compileScalar(parts: Part[], isPlain: boolean, scope: Scope): Render<string> {
  const whole = isPlain ? wholeOf(parts) : undefined;
  const isTyped = whole && scope.argumentsIn(parts).length > 0;
  return (values) => {
    if (isTyped) return asJson(values.get(whole.name) ?? null);
    const text = join(parts, values);
    // Left plain where it can be, so that a variable such as 8080 is still read as a number.
    return isPlain && PLAIN.test(text) ? text : asJson(text);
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
