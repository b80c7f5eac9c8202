import MiniSearch from 'minisearch';
import { stemmer } from 'stemmer';
import { eng } from 'stopword';

export interface Searchable {
  name: string;
  description: string;
  tags?: string[];
}

const STOP_WORDS = new Set(eng);
const MAX_QUERY_CHARS = 1000;
const words = new Intl.Segmenter('en', { granularity: 'word' });

/** Ranks tools or skills by BM25 over their stemmed names, descriptions and tags. */
export class SearchIndex<T> {
  private readonly index = new MiniSearch<{ id: number; name: string; text: string }>({
    fields: ['name', 'text'],
    tokenize,
    processTerm: (term) => (STOP_WORDS.has(term) ? null : stemmer(term)),
  });

  private constructor(private readonly items: T[]) {}

  /** Builds in small steps, so that a large catalogue does not hold up calls. */
  static async of<T>(items: T[], describe: (item: T) => Searchable): Promise<SearchIndex<T>> {
    const built = new SearchIndex(items);
    const documents = items.map(describe).map(({ name, description, tags = [] }, id) => {
      return { id, name, text: [description, ...tags].join(' ') };
    });
    await built.index.addAllAsync(documents, { chunkSize: 100 });
    return built;
  }

  search(query: string, limit: number, isWanted: (item: T) => boolean = () => true): T[] {
    const hits = this.index.search(query.slice(0, MAX_QUERY_CHARS));
    return hits
      .map(({ id }) => this.items[id as number] as T)
      .filter(isWanted)
      .slice(0, limit);
  }
}

export function splitCamelCase(text: string): string {
  return text.replace(/(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})/gu, '$1$3 $2$4');
}

function tokenize(text: string): string[] {
  const plain = splitCamelCase(text)
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
  // Scripts without spaces need a dictionary to find their words.
  const split = (run: string): string[] =>
    /^[a-z\d]+$/.test(run) ? [run] : [...words.segment(run)].map(({ segment }) => segment);
  return plain.match(/[\p{L}\p{M}\p{N}]+/gu)?.flatMap(split) ?? [];
}
