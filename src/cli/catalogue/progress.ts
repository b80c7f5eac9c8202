const INTERVAL_MS = 100;

/** One line on a terminal that says what is going on. In a pipe or a log it writes nothing. */
export class Progress {
  private shownAt = 0;

  count(doing: string, done: number, total: number): void {
    if (performance.now() - this.shownAt >= INTERVAL_MS)
      this.show(`${doing} ${done.toLocaleString('en')} of ${total.toLocaleString('en')}…`);
  }

  /** Shows the seconds go by while the service works. */
  async during<T>(doing: string, work: Promise<T>): Promise<T> {
    const startedAt = performance.now();
    const tick = (): void => this.show(`${doing}… ${((performance.now() - startedAt) / 1000).toFixed(1)} s`);
    const timer = setInterval(tick, INTERVAL_MS);
    tick();
    try {
      return await work;
    } finally {
      clearInterval(timer);
      this.clear();
    }
  }

  clear(): void {
    this.show('');
  }

  private show(text: string): void {
    this.shownAt = performance.now();
    if (process.stderr.isTTY) process.stderr.write(`\r${text}\x1b[K`);
  }
}
