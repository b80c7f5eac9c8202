/** One problem with some input, and where in that input it lies. */
export interface Issue {
  path: (string | number)[];
  message: string;
  code: string;
}

/** The same issues, as seen from an input that holds theirs at `path`. */
export function under(path: Issue['path'], issues: Issue[]): Issue[] {
  return issues.map((issue) => ({ ...issue, path: [...path, ...issue.path] }));
}
