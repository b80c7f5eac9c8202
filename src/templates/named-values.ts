import { unescape } from 'node:querystring';
import { looksLikeToken, MAY_NAME_SECRET, type Secrecy, secrecyOf } from './secret-names.js';

/** A value that stands under a secret's name in some text. */
export interface NamedValue {
  start: number;
  end: number;
  secrecy: Secrecy;
  /** For a JSON value that has no quotes: those that text needs in its place. */
  quote?: string;
}

// A whole name, its closing quote if it has one, and what joins it to a value. Or else an XML start tag.
const NAME =
  /(?<![\w.%$[\]-])([\w.%$[\]-]{1,256})(\\{0,7}["'])?(\s{0,8}[:=]\s{0,80})|<([\w.:-]{1,256})(?=((?:\s[^<>]{0,256})?>))/g;
const QUOTE = /\\{0,7}["']/y;
const PLACEHOLDER = /\{[^{}"']+\}/y;
const NUMBER = /-?\d[\d.]*/y;
const UNQUOTED = /(?:\{[^{}"']+\}|[^&\s"'<>;\\])+/y;
const WORD = /(?:bearer {1,8})?[\w+/.~%-]+={0,2}(?![\w+/.~%=-])/iy;
const COLON = /\s*:/y;
const CDATA = '<![CDATA[';

/**
 * Finds the values that text gives to names like `password`: in JSON, a query, a form, XML or code, also inside
 * a string or where the text is cut off. It needs no media type, since replies and templates nest these freely.
 */
export function findNamedValues(text: string): NamedValue[] {
  return MAY_NAME_SECRET.test(text) ? new Scanner(text).scan() : [];
}

export function replaceNamedValues(
  text: string,
  replace: (value: string, secrecy: Secrecy) => string,
): string {
  let [result, from] = ['', 0];
  for (const { start, end, secrecy, quote = '' } of findNamedValues(text)) {
    const value = text.slice(start, end);
    const replaced = replace(value, secrecy);
    result += text.slice(from, start) + (replaced === value ? value : quote + replaced + quote);
    from = end;
  }
  return result + text.slice(from);
}

/** Reads each character a bounded number of times, so its time is linear in any text. */
class Scanner {
  private readonly found: NamedValue[] = [];
  // Text repeats a few names many times.
  private readonly judged = new Map<string, Secrecy | undefined>();
  private at = 0;

  constructor(private readonly text: string) {}

  scan(): NamedValue[] {
    const names = new RegExp(NAME);
    for (let match; (match = names.exec(this.text)); names.lastIndex = this.at) {
      const [whole, name = '', quote, joint = '', tag, restOfTag = ''] = match;
      const secrecy = this.judge(tag?.slice(tag.indexOf(':') + 1) ?? name);
      this.at = match.index + whole.length;
      if (secrecy && tag) this.readElement(this.at + restOfTag.length, secrecy);
      else if (secrecy) this.readValue(secrecy, quote, joint);
    }
    return this.found.filter(({ start, end }) => end > start);
  }

  private judge(name: string): Secrecy | undefined {
    if (!this.judged.has(name)) this.judged.set(name, secrecyOf(unescape(name)));
    return this.judged.get(name);
  }

  private readValue(secrecy: Secrecy, nameQuote: string | undefined, joint: string): void {
    const start = this.at;
    const quote = this.take(QUOTE);
    // After `token=`, a quote with no partner only ends the string that holds the pair.
    if (quote && joint === '=' && !this.isAttributeValue(quote)) this.at = start;
    else if (quote) this.found.push({ ...this.readQuoted(quote), secrecy });
    else if (joint === '=' ? this.take(UNQUOTED) : this.take(PLACEHOLDER))
      this.found.push({ start, end: this.at, secrecy });
    else if (nameQuote && this.take(NUMBER))
      this.found.push({ start, end: this.at, secrecy, quote: nameQuote });
    else if (nameQuote) this.readNested(secrecy, nameQuote);
    else this.readWord(secrecy);
  }

  private readNested(secrecy: Secrecy, nameQuote: string): void {
    const opening = this.text[this.at];
    // A key that is an object names a record, as in DynamoDB.
    if (opening === '[' || (opening === '{' && secrecy === 'CERTAIN')) this.readContainer(secrecy, nameQuote);
  }

  /** After `token:` there is as often a sentence, as in "Invalid token: expired". */
  private readWord(secrecy: Secrecy): void {
    const start = this.at;
    const word = this.take(WORD)?.split(' ').at(-1);
    if (word && looksLikeToken(word)) this.found.push({ start, end: this.at, secrecy });
    else this.at = start;
  }

  private isAttributeValue(quote: string): boolean {
    return !/^[,}\]\s]/.test(this.text[this.at] ?? ' ') && this.text.includes(quote, this.at);
  }

  /** Inside a string that is inside another, each quote and backslash is escaped once more. */
  private readQuoted(quote: string): Pick<NamedValue, 'start' | 'end'> {
    const start = this.at;
    const escapes = quote.length - 1;
    for (let backslashes = 0; this.at < this.text.length;) {
      const character = this.text[this.at++];
      if (character === quote.at(-1) && backslashes % (2 * escapes + 2) === escapes)
        return { start, end: this.at - quote.length };
      backslashes = character === '\\' ? backslashes + 1 : 0;
    }
    return { start, end: this.at };
  }

  private readContainer(outer: Secrecy, nameQuote: string): void {
    const parents: (Secrecy | undefined)[] = [];
    let secrecy: Secrecy | undefined = outer;
    do {
      const start = this.at;
      const quote = this.take(QUOTE);
      if (quote) {
        const span = this.readQuoted(quote);
        if (this.take(COLON)) secrecy = secrecyOf(this.text.slice(span.start, span.end), parents.at(-1));
        else if (secrecy) this.found.push({ ...span, secrecy });
      } else if (this.take(PLACEHOLDER) ?? this.take(NUMBER)) {
        if (secrecy) this.found.push({ start, end: this.at, secrecy, quote: nameQuote });
      } else {
        const character = this.text[this.at++];
        if (character === '{' || character === '[') parents.push(secrecy);
        else if (character === '}' || character === ']') secrecy = parents.pop();
      }
    } while (parents.length > 0 && this.at < this.text.length);
  }

  private readElement(contentAt: number, secrecy: Secrecy): void {
    const isCdata = this.text.startsWith(CDATA, contentAt);
    const start = isCdata ? contentAt + CDATA.length : contentAt;
    const closeAt = this.text.indexOf(isCdata ? ']]>' : '<', start);
    const end = closeAt < 0 ? this.text.length : closeAt;
    if (!isCdata && !/^<\\{0,7}\//.test(this.text.slice(end, end + 9))) return;
    this.found.push({ start, end, secrecy });
    this.at = end;
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const taken = pattern.exec(this.text)?.[0];
    this.at += taken?.length ?? 0;
    return taken;
  }
}
