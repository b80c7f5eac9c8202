import { DocumentError } from './errors.js';

const MAX_STEPS = 10_000_000;

/** References let a small document describe an enormous one, so the work is counted, not the text. */
export class Effort {
  private steps = 0;

  get spent(): number {
    return this.steps;
  }

  refund(steps: number): void {
    this.steps -= steps;
  }

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > MAX_STEPS) {
      throw new DocumentError('The document is too complex to import at once. Select fewer operations');
    }
  }
}
