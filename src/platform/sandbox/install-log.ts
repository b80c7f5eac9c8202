const MAX_REASON_LENGTH = 2000;
const MAX_VERSION_LIST_LENGTH = 200;

/** Passes on pip's output in whole lines, so that a secret is never split past the redaction. */
export class InstallLog {
  private readonly lines: string[] = [];
  private partial = '';

  constructor(
    private readonly redact: (text: string) => string,
    private readonly onLine?: (line: string) => void,
  ) {}

  add(text: string): void {
    const lines = (this.partial + text).split('\n');
    this.partial = lines.pop() ?? '';
    for (const line of lines.map(this.redact)) {
      this.lines.push(line);
      this.onLine?.(line);
    }
  }

  /** Why pip gave up. When the index is unreachable, its errors only say that nothing was found. */
  get reason(): string {
    const firstError = this.lines.findIndex((line) => /^error/i.test(line));
    const errors = firstError < 0 ? this.lines.slice(-5) : this.lines.slice(firstError);
    const retry = this.lines.findLast((line) => /^\s*(WARNING: Retrying|Could not fetch URL)/.test(line));
    const shortened = [retry ?? '', ...errors].map(withoutLongVersionList);
    return shortened.join('\n').trim().slice(0, MAX_REASON_LENGTH).toWellFormed();
  }
}

function withoutLongVersionList(line: string): string {
  const [start, end] = [line.indexOf('(from versions: '), line.lastIndexOf(')')];
  const isLong = start >= 0 && end - start > MAX_VERSION_LIST_LENGTH;
  return isLong ? line.slice(0, start) + line.slice(end + 1) : line;
}
