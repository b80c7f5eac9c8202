/** The first `max` characters at most, never ending in half a surrogate pair. */
export function cutText(text: string, max: number): string {
  return text.length <= max ? text : text.slice(0, max).replace(/[\ud800-\udbff]$/, '');
}

/** Text that a PostgreSQL column accepts. */
export function toStorable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\\u0000');
}

export function quoteAll(names: Iterable<string>): string {
  return [...names].map((name) => `"${name}"`).join(', ');
}
