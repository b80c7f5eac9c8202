import { messageOf } from '../../common/errors.js';
import type { Issue } from '../../common/issue.js';
import { checkFilter } from './response-filter.js';
import type { ToolSettings } from './tool.js';

export function checkSettings({ responseFilter }: ToolSettings): Issue[] {
  try {
    if (responseFilter) checkFilter(responseFilter);
    return [];
  } catch (error) {
    const message = `responseFilter is not valid JMESPath: ${messageOf(error)}`;
    return [{ path: ['responseFilter'], message, code: 'invalid_value' }];
  }
}
