import type { Json } from '../../common/json.js';
import type { Effort } from './effort.js';
import type { Shapes } from './shapes.js';

export type Binding = { environment: string } | { value: Json };

/** What converting one operation draws on. */
export interface Context {
  shapes: Shapes;
  effort: Effort;
  /** What the user has bound this name to, if anything. Asking marks the binding as used. */
  binding: (name: string) => Binding | undefined;
  /** Warns of a pattern that is not. */
  isUsablePattern: (pattern: string) => boolean;
  warn: (warning: string) => void;
}
