/** `{name}` or `{+name}`, but not `{{name}}`, `{ name }` or a JSON object. */
export const PLACEHOLDER = /(?<!\{(?=\{[^{}]*\}\}))\{\+?([^{}"'\s+](?:[^{}"'\n]*[^{}"'\s])?)\}/g;

export function findPlaceholders(templates: string[]): string[] {
  return [
    ...new Set(
      templates.flatMap((template) => [...template.matchAll(PLACEHOLDER)].flatMap(([, name]) => name ?? [])),
    ),
  ];
}
