import { occurrencesOf, type Span, unescapeAll, withPlusAsSpace } from './find-secrets.js';

// A whole string of one or two characters is a grade or a language code far more often than a secret.
const MIN_WHOLE_CHARS = 3;
const CONTEXT_CHARS = 6;
const QUOTES = /^(["'])\1$/;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const LAST_WORD = /\w{0,6}\W{0,6}$/;

/**
 * A secret so short that results hold its characters by chance. It counts only where it is a whole string,
 * or stands in the surroundings in which it was sent.
 */
export class ShortSecret {
  readonly needles: string[];
  private readonly contexts = new Set<string>();

  constructor(private readonly secret: string) {
    const forms = [secret, secret.trim(), unescapeAll(secret), Buffer.from(secret).toString('latin1')];
    this.needles = [...new Set(forms.map(withPlusAsSpace))];
  }

  /** Learns the secret's surroundings in one part of a request. */
  learn(sent: string): void {
    for (const text of [sent, unescapeAll(sent)].map(withPlusAsSpace)) {
      for (const [start, end] of occurrencesOf(this.needles, text)) {
        const before = text.slice(Math.max(0, start - CONTEXT_CHARS), start);
        // A server may quote a part of the request, so only the word that leads up to the secret counts.
        this.contexts.add(keyOf(LAST_WORD.exec(before)?.[0] ?? '', text[end]));
      }
    }
  }

  findIn(text: string): Span[] {
    return occurrencesOf(this.needles, text).filter(
      (span) => this.isWhole(text, span) || this.isAsSent(text, span),
    );
  }

  private isWhole(text: string, [start, end]: Span): boolean {
    if (this.secret.trim().length < MIN_WHOLE_CHARS) return false;
    if (start === 0 && end === text.length) return true;
    return QUOTES.test(`${text[start - 1]}${text[end]}`) && text[end + 1] !== ':';
  }

  private isAsSent(text: string, [start, end]: Span): boolean {
    for (let length = 1; length <= Math.min(start, CONTEXT_CHARS); length++)
      if (this.contexts.has(keyOf(text.slice(start - length, start), text[end]))) return true;
    // At the start of a string, it stands where it would after a quote.
    return start === 0 && end < text.length && this.contexts.has(keyOf('"', text[end]));
  }
}

// What follows matters only where it would make the secret part of a longer word.
function keyOf(before: string, next = ''): string {
  return `${before.toLowerCase()}\0${WORD_CHARACTER.test(next) ? next : ''}`;
}
