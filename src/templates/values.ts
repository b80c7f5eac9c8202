import type { Issue } from '../common/issue.js';
import type { Json } from '../common/json.js';
import { BodyFiles } from './body-files.js';

/** The values of one call, and what is wrong with them for the places they fill. */
export class Values {
  readonly issues: Issue[] = [];

  constructor(
    private readonly byName: ReadonlyMap<string, Json>,
    readonly files?: BodyFiles,
  ) {}

  /** A file's value is its base64. */
  get(name: string): Json | undefined {
    return this.files?.place(name, true) ?? this.byName.get(name);
  }

  refuse(name: string, reason: string): void {
    this.issues.push({ path: [name], message: `"${name}" ${reason}`, code: 'invalid_value' });
  }
}
