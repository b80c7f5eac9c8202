import type { LoadProblem } from '../../platform/sandbox/index.js';
import type { Checked } from './code-module.js';

const FAULT = 'The code cannot be loaded.';
const UNCHECKED = 'Not checked past';

// pip reports a failure in words alone, so its causes are told apart by them. The first that matches is the cause.
const CAUSES: [pattern: RegExp, explain: (found: string) => string][] = [
  [
    /^\s{0,8}(?:WARNING: Retrying|Could not fetch URL)/m,
    () => 'The package index could not be reached. Check its address, then save the module again.',
  ],
  [
    /^ERROR: Cannot install (.{1,500}) because these package versions have conflicting/m,
    (packages) => `These cannot be installed together: ${packages}. Loosen one of their versions.`,
  ],
  [
    /^ERROR: Package '([^']{1,200})' requires a different Python/m,
    (name) => `${name} needs another version of Python than the service has. Choose a release that fits.`,
  ],
  [
    /satisfies the requirement (\S{1,200})[^\n]{0,500}\(from versions: none\)/,
    (requirement) =>
      `The package index has no wheel for ${requirement}. Check its spelling. A package that is published only as source, or for another Python, cannot be installed.`,
  ],
  [
    /^ERROR: No matching distribution found for (\S{1,200})/m,
    (requirement) => `The package exists, but no wheel matches ${requirement}. Choose another version.`,
  ],
];

export function describeFault({ file, line, message }: LoadProblem): string {
  return `${FAULT} ${file}:${line}: ${message}`;
}

export function describeUnchecked({ file, line, message }: LoadProblem): string {
  return `${UNCHECKED} ${file}:${line}, which may work in a real call: ${message}`;
}

/** Returns a build's log with this check's lines in place of an earlier one's. */
export function withCheckLog(log: string, checked: Checked): string {
  if (checked.log === undefined) return log;
  const kept = log.split('\n').filter((line) => !line.startsWith(UNCHECKED));
  return kept.join('\n') + checked.log;
}

/** Says in a sentence why a build failed. */
export function explainFailure(log: string): string {
  const lastLine = log.trimEnd().split('\n').at(-1) ?? '';
  if (lastLine.startsWith(FAULT)) return lastLine;
  // A connection that pip retried with success is not the cause, and then it went on to download something.
  const sinceLastDownload = log.slice(log.lastIndexOf('Downloading ') + 1);
  for (const [pattern, explain] of CAUSES) {
    const match = pattern.exec(sinceLastDownload);
    if (match) return explain(match[1] ?? '');
  }
  return lastLine;
}
