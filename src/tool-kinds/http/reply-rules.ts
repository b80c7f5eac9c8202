import { checkCondition } from '../../catalog/tools/check-condition.js';
import { checkExpression } from '../../catalog/tools/settings.js';
import { applyChanges, type Changes } from '../../common/changes.js';
import type { Issue } from '../../common/issue.js';
import type { Reply } from '../../platform/egress/exchange.js';
import { HEADER_NAME } from '../../templates/compile-headers.js';
import { isSecretPlace } from '../../templates/secret-names.js';

/** How an HTTP tool's replies are read. A rule that is not set is absent, as it is in tools from the first release. */
export interface ReplyRules {
  errorWhen?: string;
  errorFilter?: string;
  exposeHeaders?: string[];
}

// A target, and its parameters up to the next link.
const LINK = /<[^<>]*>[^<]*/g;
const RELATION = /;\s{0,8}rel\s{0,8}=\s{0,8}(?:"([^"]*)"|([^\s;,]*))/i;

export function mergeReplyRules(current: ReplyRules | undefined, input: Changes<ReplyRules>): ReplyRules {
  const { errorWhen, errorFilter, exposeHeaders } = applyChanges<ReplyRules>(
    { errorWhen: '', errorFilter: '', exposeHeaders: [] },
    current,
    input,
  );
  return {
    errorWhen: errorWhen?.trim() ? errorWhen : undefined,
    errorFilter: errorFilter?.trim() ? errorFilter : undefined,
    exposeHeaders: exposeHeaders?.length ? exposeHeaders : undefined,
  };
}

export function checkReplyRules({ errorWhen, errorFilter, exposeHeaders = [] }: ReplyRules): Issue[] {
  const mistake = errorWhen && checkCondition(errorWhen);
  const message =
    mistake && `errorWhen is not valid JMESPath at position ${mistake.at + 1}: ${mistake.problem}`;
  return [
    ...(message ? [{ path: ['errorWhen'], message, code: 'invalid_value' }] : []),
    ...checkExpression('errorFilter', errorFilter),
    ...exposeHeaders.flatMap((name, index) => {
      const isSecret = /^set-cookie$/i.test(name) || isSecretPlace(name);
      if (HEADER_NAME.test(name) && !isSecret) return [];
      const message = isSecret
        ? `"${name}" holds a secret, which is never shown`
        : `"${name}" is not the name of a header`;
      return { path: ['exposeHeaders', index], message, code: 'invalid_value' };
    }),
  ];
}

/** The headers without which a caller could not go on: where the new thing is, the next page, and when to try again. */
export function pickHeaders(
  { status, headers }: Reply,
  named: string[] = [],
): Record<string, string> | undefined {
  const isLocated = (status === 201 || status === 202) && headers.location !== undefined;
  if (!isLocated && !headers.link && !headers['retry-after'] && named.length === 0) return undefined;
  const picked = [
    ['location', isLocated ? headers.location : undefined],
    ['link', headers.link && findNextLink(headers.link)],
    ['retry-after', headers['retry-after']],
    ...named
      .map((name) => name.toLowerCase())
      .flatMap((name) => (Object.hasOwn(headers, name) ? [[name, headers[name]]] : [])),
  ].filter(([, value]) => value !== undefined);
  return picked.length > 0 ? (Object.fromEntries(picked) as Record<string, string>) : undefined;
}

function findNextLink(header: string): string | undefined {
  for (const [link] of header.matchAll(LINK)) {
    const end = link.indexOf('>') + 1;
    const [, quoted, bare] = RELATION.exec(link.slice(end)) ?? [];
    if ((quoted ?? bare)?.toLowerCase().split(' ').includes('next')) return link.trim().replace(/,$/, '');
  }
  return undefined;
}
