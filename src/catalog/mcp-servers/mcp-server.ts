import type { Issue } from '../../common/issue.js';
import { isSameJson } from '../../common/json.js';
import { CONTROL_CHARACTER, HEADER_NAME, SET_BY_TRANSPORT } from '../../templates/compile-headers.js';
import type { Header } from '../../templates/definition.js';
import { looksLikeToken } from '../../templates/secret-names.js';
import { findSecrets, MASK } from '../../templates/secret-places.js';

export interface Address {
  url: string;
  /** Sent as they are. They are no templates. */
  headers: Header[];
}

export interface McpServerFields extends Address {
  name: string;
  credentialId: number | null;
}

/** Another party's MCP server, whose tools can be synced. */
export interface McpServer extends McpServerFields {
  id: number;
  revision: number;
  createdAt: Date;
  updatedAt: Date;
}

export const DEFAULT_MCP_SERVER: McpServerFields = { name: '', url: '', headers: [], credentialId: null };

const SET_BY_PROTOCOL = /^(?:accept|content-type|last-event-id|mcp-.*)$/i;

export function checkAddress({ url, headers }: Address): Issue[] {
  const issue = (path: Issue['path'], message: string): Issue[] => [{ path, message, code: 'invalid_value' }];
  const isUrl = /^https?:\/\/\S+$/i.test(url) && URL.canParse(url);
  return [
    ...(isUrl ? [] : issue(['url'], 'url must be an http or https URL. Toolyard starts no programs')),
    ...headers.flatMap(({ key, value }, index) => {
      if (!HEADER_NAME.test(key))
        return issue(['headers', index, 'key'], `"${key}" is not the name of a header`);
      if (SET_BY_TRANSPORT.test(key) || SET_BY_PROTOCOL.test(key))
        return issue(['headers', index, 'key'], `Toolyard sets the header ${key} itself`);
      return CONTROL_CHARACTER.test(value)
        ? issue(
            ['headers', index, 'value'],
            `The header ${key} holds a line break or other control character`,
          )
        : [];
    }),
  ];
}

/** The address with `mask` in place of each token that was typed into it, and those tokens. */
export function hideAddress({ url, headers }: Address, mask = MASK): { hidden: Address; tokens: string[] } {
  const request = { method: 'POST' as const, url, headers, queryParams: [], body: null, form: null };
  const { hidden, literals } = findSecrets({ ...request, arguments: [], environment: [] }, mask);
  // Hosted servers often give out an address whose path holds the token.
  const hideStep = (step: string): string =>
    looksLikeToken(step) && step !== mask ? (literals.push(step), mask) : step;
  const [, start = '', path = '', rest = ''] =
    /^([^/]*\/\/[^/?#]*)(\/[^?#]*)?([?#].*)?$/s.exec(hidden.url) ?? [];
  const shown = start ? start + path.split('/').map(hideStep).join('/') + rest : hidden.url;
  return { hidden: { url: shown, headers: hidden.headers }, tokens: literals };
}

/** The id of the credential that signs a tool's calls: its own, or else its MCP server's. */
export function credentialIdOf(tool: { credentialId: number | null }, server?: McpServer): number | null {
  return tool.credentialId ?? server?.credentialId ?? null;
}

export function isReachedAlike(a: McpServerFields, b: McpServerFields): boolean {
  return a.url === b.url && a.credentialId === b.credentialId && isSameJson(a.headers, b.headers);
}
