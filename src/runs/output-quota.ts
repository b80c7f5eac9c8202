import { isJsonObject, JsonText } from '../common/json.js';
import type { Run } from './run.js';

const MAX_CHARS = 32 * 1024 * 1024;

/**
 * Returns a function that passes runs through until their outputs would make one answer too large to build,
 * and leaves out the large outputs from then on. The actions have run, so the answer must not fail.
 */
export function newOutputQuota(): (run: Run) => Run {
  let chars = 0;
  return (run) => {
    const size = largeSizeOf(run);
    if (chars + size > MAX_CHARS) return { ...run, output: null, truncated: true, isLoggedWhole: false };
    chars += size;
    return run;
  };
}

// Only these three forms of output can be large.
function largeSizeOf({ output, isBinary }: Run): number {
  if (output instanceof JsonText) return output.text.length;
  const text = isBinary && isJsonObject(output) ? output.base64 : output;
  return typeof text === 'string' ? text.length : 0;
}
