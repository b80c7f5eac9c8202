export interface Page<T> {
  results: T[];
  nextCursor: string | null;
}

/** Await it for one page, or `for await` over it for every item of every page. */
export class List<T> implements Promise<Page<T>>, AsyncIterable<T> {
  readonly [Symbol.toStringTag] = 'List';
  private firstPage?: Promise<Page<T>>;

  constructor(private readonly fetchPage: (cursor?: string) => Promise<Page<T>>) {}

  private get first(): Promise<Page<T>> {
    return (this.firstPage ??= this.fetchPage());
  }

  readonly then: Promise<Page<T>>['then'] = (onPage, onError) => this.first.then(onPage, onError);
  readonly catch: Promise<Page<T>>['catch'] = (onError) => this.first.catch(onError);
  readonly finally: Promise<Page<T>>['finally'] = (onEnd) => this.first.finally(onEnd);

  async *[Symbol.asyncIterator](): AsyncIterator<T> {
    for (let page = await this.first; ; page = await this.fetchPage(page.nextCursor)) {
      yield* page.results;
      if (page.nextCursor === null) return;
    }
  }

  /** Every item of every page. */
  async all(): Promise<T[]> {
    const items: T[] = [];
    for await (const item of this) items.push(item);
    return items;
  }
}
