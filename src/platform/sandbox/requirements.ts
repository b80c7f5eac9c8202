import type { Alert, SourceFile } from './types.js';

export interface Requirements {
  requirements: string[];
  /** One error for each refused line. */
  alerts: Alert[];
}

const MAX_LENGTH = 1000;

// PEP 508 without URLs. Whitespace is collapsed first, so one optional space stands for any.
const NAME = '[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?';
const EXTRAS = String.raw`\[ ?(?:${NAME}(?: ?, ?${NAME})* ?)?\]`;
const VERSION = String.raw`(?:===|[=!~]=|[<>]=?) ?v?\d[\w.*+!-]*`;
const VERSIONS = `${VERSION}(?: ?, ?${VERSION})*(?: ?,)?`;
const VALUE = String.raw`(?:(?:python|platform|os|sys|implementation)_[a-z_]+\b|extra\b|"[\w .*+!-]*"|'[\w .*+!-]*')`;
const TEST = String.raw`[( ]*${VALUE} ?(?:===|[=!~]=|[<>]=?|in|not in) ?${VALUE}[) ]*`;
const REQUIREMENT = new RegExp(
  String.raw`^(${NAME}) ?(?:${EXTRAS} ?)?(?:${VERSIONS}|\( ?${VERSIONS} ?\))?(?: ?;${TEST}(?:(?:and|or)${TEST})*)?$`,
);
// pip takes these for files, although they are valid names.
const ARCHIVE = /\.(whl|zip|tar|tgz|tbz|txz|tlz|tar\.(gz|bz2|xz|lz|lzma))(?![\w.-])/i;

/** Reads text in the format of `requirements.txt`. Options and URLs are refused: they can make pip run code. */
export function parseRequirements(text: string, file = 'requirements.txt'): Requirements {
  const result: Requirements = { requirements: [], alerts: [] };
  for (const { line, content } of logicalLines(text)) {
    const message = refusal(content);
    if (message) result.alerts.push({ severity: 'ERROR', code: 'invalid_requirement', message, file, line });
    else result.requirements.push(content);
  }
  return result;
}

/** A module's `requirements` and its `requirements.txt` together, without repeats. */
export function collectRequirements(lines: string[], files: SourceFile[]): Requirements {
  const parts = [
    parseRequirements(lines.join('\n'), 'requirements'),
    ...files
      .filter(({ name }) => name.toLowerCase() === 'requirements.txt')
      .map(({ content }) => parseRequirements(content)),
  ];
  return {
    requirements: [...new Set(parts.flatMap((part) => part.requirements))],
    alerts: parts.flatMap((part) => part.alerts),
  };
}

export function packageName(requirement: string): string {
  return /^[\w.-]*/.exec(requirement)![0];
}

function* logicalLines(text: string): Generator<{ line: number; content: string }> {
  let joined = '';
  let line = 1;
  // The extra line ends a last one that asks to be continued.
  for (const [index, physical] of [...text.split(/\r\n?|\n/), ''].entries()) {
    // To JavaScript a byte order mark is whitespace, so this drops it too.
    const code = physical.replace(/(^|\s)#.*/s, '').trimEnd();
    joined += code.replace(/\\$/, '');
    if (code.endsWith('\\')) continue;
    const content = joined.replace(/\s+/g, ' ').trim();
    if (content) yield { line, content };
    joined = '';
    line = index + 2;
  }
}

/** The message never quotes an option's value or a URL, which may hold a password. */
function refusal(content: string): string | undefined {
  if (content.length > MAX_LENGTH) return `A requirement can have at most ${MAX_LENGTH} characters`;
  const option = /(?:^| )(--[a-z-]*|-[a-z])/i.exec(content)?.[1];
  if (option) return `The option ${option} is not supported. Give only names, extras, versions and markers`;
  if (/[@/\\]|^\./.test(content) || ARCHIVE.test(content)) {
    return 'A URL or a path is not supported. Name a package from the index';
  }
  if (!REQUIREMENT.test(content)) {
    return `${JSON.stringify(content)} is not a requirement. Write one a line, such as requests>=2.31`;
  }
  return undefined;
}
