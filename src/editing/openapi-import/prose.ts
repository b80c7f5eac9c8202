const MARKDOWN_LINK = /!?\[([^[\]]{0,200})\]\([^()\s]{0,500}\)/g;
const HTML_TAG = /<\/?(?:a|b|br|code|div|em|i|li|ol|p|span|strong|ul)(?:\s[^<>]{0,500})?\/?>/gi;

/** One line of at most `limit` characters, without markup that costs a model tokens and tells it nothing. */
export function prose(text: string, limit: number): string {
  const plain = text
    .slice(0, limit * 4)
    .replace(MARKDOWN_LINK, '$1')
    .replace(HTML_TAG, ' ');
  return clip(oneLine(plain), limit);
}

/** Also drops what PostgreSQL and model providers refuse: NUL and half a surrogate pair. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ').trim();
}

/** Cuts after a sentence where that keeps at least half, and else marks the cut. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  if (limit === 0) return '';
  const sentenceEnd = text.lastIndexOf('. ', limit - 1);
  if (sentenceEnd >= limit / 2) return text.slice(0, sentenceEnd + 1);
  return `${oneLine(text.slice(0, limit - 1))}…`;
}

/** Joins texts as sentences. */
export function sentences(...texts: string[]): string {
  return texts
    .filter(Boolean)
    .map((text, index, all) => (index === all.length - 1 || /[.!?:…]$/.test(text) ? text : `${text}.`))
    .join(' ');
}
