import { structuredPatch } from 'diff';
import { Fragment, type ReactNode, useMemo } from 'react';
import { WithSecrets } from '../ui/withheld';

// Comparing two long texts with little in common would freeze the page.
const PATIENCE_MS = 300;

const TAGS: Record<string, 'ins' | 'del' | undefined> = { '+': 'ins', '-': 'del' };

interface Props {
  before: string;
  after: string;
  /** Shown where the comparison takes too long. */
  fallback: ReactNode;
}

/** The lines that differ, each with a sign, and a few lines around them. */
export function LineDiff({ before, after, fallback }: Props): ReactNode {
  const patch = useMemo(
    // With a line break at each end, a line that is added last does not mark the one before it.
    () => structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 3, timeout: PATIENCE_MS }),
    [before, after],
  );
  if (!patch) return fallback;
  return (
    <div className="code-block line-diff" tabIndex={0}>
      {patch.hunks.map(({ newStart, lines }, hunk) => (
        <Fragment key={hunk}>
          <div className="line-diff-start">From line {newStart}</div>
          {lines.map((line, index) => {
            const Line = TAGS[line.charAt(0)] ?? 'div';
            return (
              <Line key={index}>
                <WithSecrets text={`${line.charAt(0)} ${line.slice(1)}`} />
              </Line>
            );
          })}
        </Fragment>
      ))}
    </div>
  );
}
