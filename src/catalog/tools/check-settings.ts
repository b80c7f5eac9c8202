import { messageOf } from '../../common/errors.js';
import type { Issue } from '../../common/issue.js';
import { checkFilter } from './response-filter.js';
import type { ToolInput, ToolSettings } from './tool.js';

export function checkSettings({ responseFilter }: ToolSettings): Issue[] {
  try {
    if (responseFilter) checkFilter(responseFilter);
    return [];
  } catch (error) {
    const message = `responseFilter is not valid JMESPath: ${messageOf(error)}`;
    return [{ path: ['responseFilter'], message, code: 'invalid_value' }];
  }
}

/** A read shows another type's fields as empty, so only a filled one is a mistake. */
export function refuseFields(input: ToolInput, fields: (keyof ToolInput)[], kind: string): Issue[] {
  return fields
    .filter((field) => [input[field] ?? []].flat().length > 0)
    .map((field) => ({
      path: [field],
      message: `${field} does not belong to ${kind}`,
      code: 'invalid_value',
    }));
}
