import { type Json, toText } from '../common/json.js';
import { isPlaceholder, join, type Part, type Render } from './parts.js';
import type { Scope } from './scope.js';

const NOT_XML = /[^\t\n\r\x20-\ufffd]/;
// Tabs and line ends too: a parser would normalise them.
const ESCAPES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&apos;',
  '\t': '&#9;',
  '\n': '&#10;',
  '\r': '&#13;',
};

type Place = 'text' | 'tag' | 'double' | 'single' | 'cdata' | 'comment';

/** For each place, the markup that leaves it and where that leads. */
const EXITS: Record<Place, [string, Place][]> = {
  text: [
    ['<![CDATA[', 'cdata'],
    ['<!--', 'comment'],
    ['<', 'tag'],
  ],
  tag: [
    ['"', 'double'],
    ["'", 'single'],
    ['>', 'text'],
  ],
  double: [['"', 'tag']],
  single: [["'", 'tag']],
  cdata: [[']]>', 'text']],
  comment: [['-->', 'text']],
};

export function compileXml(source: string, scope: Scope): Render<string> {
  const parts: Part[] = [];
  let place: Place = 'text';
  for (const part of scope.parse(source)) {
    if (!isPlaceholder(part)) place = advance(place, part);
    else if (place === 'tag' || place === 'comment') {
      scope.refuse(['body'], `In XML, {${part.name}} may stand only in text or in a quoted attribute value`);
    }
    // CDATA has no escapes, so the value steps outside it.
    parts.push(...(isPlaceholder(part) && place === 'cdata' ? [']]>', part, '<![CDATA['] : [part]));
  }
  return (values) =>
    join(parts, values, (value: Json, name) => {
      const text = toText(value);
      if (NOT_XML.test(text)) values.refuse(name, 'holds a control character, which XML cannot carry');
      return text.replace(/[&<>"'\t\n\r]/g, (character) => ESCAPES[character] ?? character);
    });
}

function advance(from: Place, text: string): Place {
  let place = from;
  for (let at = 0; at < text.length;) {
    const exit: [string, Place] | undefined = EXITS[place].find(([markup]) => text.startsWith(markup, at));
    at += exit?.[0].length ?? 1;
    place = exit?.[1] ?? place;
  }
  return place;
}
