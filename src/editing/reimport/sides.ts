import type { Request } from './parts.js';

/** The versions of one operation's request that a merge works from. */
export interface Sides {
  tool: Request;
  document: Request;
  /** What the document gives without this import's options, where they change anything. */
  former?: Request;
  /** Only where this import was given one. */
  baseUrl?: string;
  /** The document's variables whose values this import's `bind` gives. */
  givenSecrets: ReadonlySet<string>;
  /** The document's variables for a secret that was bound earlier, and that no variable holds. */
  lostSecrets: ReadonlySet<string>;
  /** The tool's arguments whose defaults are not to be shown. */
  secretArguments: readonly string[];
}
