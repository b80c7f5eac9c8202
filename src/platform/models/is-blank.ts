/** Whether text shows nothing. Control characters count too, because some are white space to a provider. */
export function isBlank(text: string): boolean {
  return !/[^\s\p{Cc}]/u.test(text);
}
