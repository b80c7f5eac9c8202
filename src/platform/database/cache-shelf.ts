/** The ids of the rows of one noun that were written since a cached value was made. */
export type Touched = (noun: string) => Set<string>;

/** Brings a value that was made from many rows up to date. It returns the same value if none of them was touched. */
export type Refresh<T> = (previous: T, touched: Touched) => T | Promise<T>;

export interface Change {
  revision: number;
  stamp: string;
  touched: string[];
}

interface Entry {
  value: Promise<unknown>;
  revision: number;
}

const MAX_ENTRIES = 20_000;
const MAX_TOUCHED = 20_000;

/** One account's cached values, and the revision at which each row was last written. */
export class Shelf {
  latest?: Pick<Change, 'revision' | 'stamp'>;
  private readonly entries = new Map<string, Entry>();
  private readonly touchedAt = new Map<string, number>();

  /** Takes the account's changes, oldest first, beginning with the one that was `latest` when they were asked for. */
  learn(changes: Change[]): void {
    const [first, ...newer] = changes;
    if (first?.stamp !== this.latest?.stamp || this.touchedAt.size > MAX_TOUCHED) {
      this.entries.clear();
      this.touchedAt.clear();
    }
    for (const { revision, touched } of newer) for (const key of touched) this.touchedAt.set(key, revision);
    this.latest = changes.at(-1);
  }

  /** Without `refresh`, the key is that of the one row from which the value is made. */
  take<T>(key: string, load: () => Promise<T>, refresh?: Refresh<T>): Promise<T> {
    const revision = this.latest?.revision ?? 0;
    const entry = this.entries.get(key);
    const previous = entry?.value as Promise<T>;
    if (entry && entry.revision >= (refresh ? revision : (this.touchedAt.get(key) ?? 0))) return previous;

    const touched = entry && refresh && this.touchedSince(entry.revision);
    const value = touched ? previous.then((old) => refresh(old, touched), load) : load();
    if (!entry && this.entries.size >= MAX_ENTRIES) this.entries.clear();
    this.entries.set(key, { value, revision });
    // A failure is not kept, so what another replica has just created is found at once.
    value.catch(() => this.entries.get(key)?.value === value && this.entries.delete(key));
    return value;
  }

  private touchedSince(revision: number): Touched {
    const keys: string[] = [];
    this.touchedAt.forEach((at, key) => at > revision && keys.push(key));
    return (noun) =>
      new Set(keys.filter((key) => key.startsWith(`${noun} `)).map((key) => key.slice(noun.length + 1)));
  }
}
