import { InvalidError } from '../errors/errors.js';

export interface PageRequest {
  limit?: number;
  cursor?: string;
}

export interface Page<T> {
  results: T[];
  nextCursor: string | null;
}

export const CATALOG_PAGE = 1000;
export const HISTORY_PAGE = 50;

/** Pages by position, not offset, so rows that come and go meanwhile never shift a page. */
export async function paginate<Row>(
  { limit, cursor }: PageRequest,
  order: { defaultLimit: number; format: RegExp; positionOf(row: Row): number | string },
  fetch: (after: string | undefined, take: number) => Promise<Row[]>,
): Promise<Page<Row>> {
  const after = cursor === undefined ? undefined : Buffer.from(cursor, 'base64url').toString();
  if (after !== undefined && !order.format.test(after)) {
    throw InvalidError.at(['cursor'], 'cursor must be the nextCursor of an earlier page');
  }
  const size = limit ?? order.defaultLimit;
  const rows = await fetch(after, size + 1);
  const last = rows.length > size ? rows[size - 1] : undefined;
  const nextCursor =
    last === undefined ? null : Buffer.from(String(order.positionOf(last))).toString('base64url');
  return { results: rows.slice(0, size), nextCursor };
}

/** Pages a catalogue table in the order of creation. */
export function paginateInOrder<Row>(
  request: PageRequest,
  positionOf: (row: Row) => number,
  fetch: (after: number, take: number) => Promise<Row[]>,
): Promise<Page<Row>> {
  const order = { defaultLimit: CATALOG_PAGE, format: /^\d{1,9}$/, positionOf };
  return paginate(request, order, (after, take) => fetch(Number(after ?? 0), take));
}

export function paginateById<Row extends { id: number }>(
  request: PageRequest,
  fetch: (afterId: number, take: number) => Promise<Row[]>,
): Promise<Page<Row>> {
  return paginateInOrder(request, ({ id }) => id, fetch);
}

export function mapPage<From, To>(page: Page<From>, map: (row: From) => To): Page<To> {
  return { results: page.results.map(map), nextCursor: page.nextCursor };
}

/** Pages a short list that is in memory. */
export async function paginateList<T>(request: PageRequest, items: T[]): Promise<Page<T>> {
  const positionOf = (item: T): number => items.indexOf(item) + 1;
  return paginateInOrder(request, positionOf, (after, take) =>
    Promise.resolve(items.slice(after, after + take)),
  );
}
