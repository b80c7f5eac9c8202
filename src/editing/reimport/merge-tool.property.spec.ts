import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import type { Tool, ToolInput } from '../../catalog/tools/tool.js';
import { buildHttpTool } from '../../tool-kinds/http/build-http-tool.js';
import type { HttpDefinition } from '../../tool-kinds/http/http-kind.js';
import { bodyOf, FORM, object, only, param, post } from '../openapi-import/spec-support.js';
import { createTool, type Merged, mergeTool } from './merge-tool.js';
import { withRenamed } from './parts.js';

type HttpTool = Tool<HttpDefinition>;

const schemas = fc.record({
  type: fc.constantFrom('string', 'number'),
  description: fc.constantFrom('One.', 'Two.'),
});
const fieldsAmong = (...names: string[]): fc.Arbitrary<Record<string, object>> =>
  fc.dictionary(fc.constantFrom(...names), schemas, { minKeys: 1 });
const documents = fc
  .tuple(fieldsAmong('a', 'b', 'c'), fieldsAmong('c', 'd', 'e'), fc.constantFrom('application/json', FORM))
  .map(([query, body, type]) =>
    post({
      parameters: Object.entries(query).map(([name, schema]) => param('query', name, schema)),
      ...bodyOf(object(body), type),
    }),
  );

const EDITS: Record<string, (tool: HttpDefinition) => ToolInput> = {
  body: ({ body, form }) =>
    body ? { body: `{"mine": ${body}}` } : { form: [...(form ?? []), { key: 'mine', value: '1' }] },
  rename: (tool) => withRenamed(tool, new Map([[tool.arguments.at(-1)?.name ?? '', 'renamed']])),
  remove: (tool) => ({ queryParams: tool.queryParams.slice(1), arguments: tool.arguments.slice(1) }),
  defaults: (tool) => ({
    arguments: tool.arguments.map((own) => ({ ...own, defaultValue: own.dataType === 'STRING' ? 'x' : '1' })),
  }),
  reuse: (tool) => ({
    headers: [...tool.headers, { key: 'X-Mine', value: `{${tool.arguments.at(-1)?.name}}` }],
  }),
};
// A header is added last, since a later removal would leave it without its argument.
const edits = fc.subarray(Object.keys(EDITS));
const NO_SECRETS = { givenSecrets: new Set<string>(), lostSecrets: new Set<string>() };

function stored({ draft, base }: Merged): HttpTool {
  return { ...draft, imported: { operation: 'POST /x', options: {}, base } } as HttpTool;
}

it('gives a tool that works, and that a second import leaves as it is', async () => {
  const property = fc.asyncProperty(
    documents,
    edits,
    documents,
    fc.boolean(),
    async (first, names, second, overwrite) => {
      let tool = stored(createTool(await only(first)));
      for (const name of names)
        tool = { ...tool, ...buildHttpTool(tool, EDITS[name]?.(tool.definition) ?? {}) };
      const untouched = mergeTool(tool, await only(first), { ...NO_SECRETS, overwrite });
      expect([stored(untouched), untouched.conflicts]).toEqual([tool, []]);

      const document = await only(second);
      const merged = mergeTool(tool, document, { ...NO_SECRETS, overwrite });
      const { warnings } = buildHttpTool(merged.draft, {}).definition;
      expect(warnings.filter((warning) => warning.includes('not a declared'))).toEqual([]);
      const again = mergeTool(stored(merged), document, NO_SECRETS);
      expect(again).toEqual({ ...merged, conflicts: merged.conflicts.filter(({ kept }) => kept === 'TOOL') });
      if (names.length === 0) expect(merged.base).toBe(createTool(document).base);
    },
  );
  await fc.assert(property, { numRuns: 200 });
}, 120_000);
