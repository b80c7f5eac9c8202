export const SESSION_HEADER = 'mcp-session-id';

/** Text as MCP puts it in a header: as it is where that is safe, and otherwise in base64. */
export function encodeHeaderValue(text: string): string {
  const isPlain = /^[ -~]+$/.test(text) && text === text.trim() && !text.startsWith('=?base64?');
  return isPlain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}
