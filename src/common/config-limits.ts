// The most that one apply takes. The command line checks these too, before it reads or sends more.

/** Credentials, modules, tools, skills and agents together. */
export const MAX_RESOURCES = 50_000;
export const MAX_CONNECTIONS = 100_000;
export const MAX_CONFIG_BYTES = 100 * 1024 * 1024;

export function describeExcess(count: number, limit: number, what: string): string {
  const format = (number: number): string => number.toLocaleString('en');
  return `One apply takes at most ${format(limit)} ${what}, and this has ${format(count)}. Apply it in parts, without prune`;
}
