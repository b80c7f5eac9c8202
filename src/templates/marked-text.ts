import { randomBytes } from 'node:crypto';
import { isPlaceholder, type Part, type Placeholder, type Render } from './parts.js';

const MARK = `m${randomBytes(6).toString('hex')}`;

/** A stretch of a marked text, and what is written in its place. */
export interface Stretch {
  start: number;
  end: number;
  render: Render<string>;
}

/** A template with a plain word in place of each placeholder, so that a parser of its format can read it. */
export class MarkedText {
  readonly text: string;
  private readonly placeholders: Placeholder[] = [];

  constructor(parts: Part[]) {
    this.text = parts
      .map((part) => (isPlaceholder(part) ? `${MARK}${this.placeholders.push(part) - 1}${MARK}` : part))
      .join('');
  }

  hasPlaceholder(piece: string): boolean {
    return piece.includes(MARK);
  }

  /** Turns a piece of the text, or what a parser has made of one, back into parts. */
  toParts(piece: string): Part[] {
    return piece
      .split(MARK)
      .map((each, index) => (index % 2 === 0 ? each : (this.placeholders[Number(each)] as Placeholder)))
      .filter(Boolean);
  }

  /** Renders the whole text. The stretches must be in order, and `compileRest` gets what lies between them. */
  compile(stretches: Stretch[], compileRest: (parts: Part[]) => Render<string>): Render<string> {
    const rest = (index: number): Render<string> =>
      compileRest(this.toParts(this.text.slice(stretches[index - 1]?.end ?? 0, stretches[index]?.start)));
    const renders = [
      ...stretches.flatMap(({ render }, index) => [rest(index), render]),
      rest(stretches.length),
    ];
    return (values) => renders.map((render) => render(values)).join('');
  }
}
