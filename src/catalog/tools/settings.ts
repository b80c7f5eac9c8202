import { applyChanges } from '../../common/changes.js';
import { messageOf } from '../../common/errors.js';
import type { Issue } from '../../common/issue.js';
import { toRateLimit } from '../../platform/egress/rate-limits.js';
import type { Argument } from '../../templates/definition.js';
import { checkApproval, mergeApproval } from './approval.js';
import { checkOnce, mergeOnce } from './once.js';
import { checkFilter } from './response-filter.js';
import type { ToolInput, ToolSettings } from './tool.js';

export function mergeSettings(
  defaults: ToolSettings,
  current: ToolSettings | undefined,
  input: ToolInput,
): ToolSettings {
  return applyChanges(defaults, current, {
    ...input,
    approval: mergeApproval(input.approval, current?.approval),
    once: mergeOnce(input.once, current?.once),
    rateLimit: toRateLimit(input.rateLimit),
    usesToolIds: input.usesToolIds && [...new Set(input.usesToolIds)],
  });
}

export function checkSettings(
  { responseFilter, approval, once }: ToolSettings,
  declared: Argument[],
): Issue[] {
  return [
    ...checkExpression('responseFilter', responseFilter),
    ...checkApproval(approval, declared),
    ...checkOnce(once, declared),
  ];
}

export function checkExpression(field: string, expression?: string | null): Issue[] {
  try {
    if (expression) checkFilter(expression);
    return [];
  } catch (error) {
    const message = `${field} is not valid JMESPath: ${messageOf(error)}`;
    return [{ path: [field], message, code: 'invalid_value' }];
  }
}
