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

/** Says in a sentence why a build failed. */
export function explainFailure(log: string): string {
  // A connection that pip retried with success is not the cause, and then it went on to download something.
  const sinceLastDownload = log.slice(log.lastIndexOf('Downloading ') + 1);
  for (const [pattern, explain] of CAUSES) {
    const match = pattern.exec(sinceLastDownload);
    if (match) return explain(match[1] ?? '');
  }
  return log.trimEnd().split('\n').at(-1) ?? '';
}
