import { describe, expect, it, jest } from '@jest/globals';
import { type FetchText } from './convert-document.js';
import { STRING, bodyOf, convert, keyed, noFetch, only, openapi, post } from './spec-support.js';

describe('external references', () => {
  const url = 'https://docs.test/v1/api.json';

  it('fetches once each file that a request needs, relative to the file that names it', async () => {
    const files: Record<string, string> = {
      'https://docs.test/v1/parts/bin.yaml':
        "Bin: {properties: {size: {$ref: '#/Size'}, id: {$ref: '../api.json#/components/schemas/Id'}}}\nSize: {type: integer}",
    };
    const fetchText = jest.fn<FetchText>((address) => Promise.resolve(files[address]!));
    const operation = {
      ...bodyOf({ $ref: 'parts/bin.yaml#/Bin' }),
      responses: { 200: { $ref: 'reply.yaml' } },
    };
    const tool = await only(post(operation, { Id: STRING }), { url }, fetchText);
    expect(tool.arguments).toMatchObject([{ dataType: 'NUMBER' }, { dataType: 'STRING' }]);
    expect(fetchText.mock.calls).toEqual(Object.keys(files).map((address) => [address]));
  });

  it.each([
    ['file:///schemas/bin.json', { url }, /is not HTTP/],
    ['./bin.json', {}, /imported by URL/],
  ])('never fetches %s', async ($ref, options, reason) => {
    const fetchText = jest.fn(noFetch);
    const { skipped } = await convert(post(bodyOf({ $ref })), options, fetchText);
    expect(skipped[0]?.reason).toMatch(reason);
    expect(fetchText).not.toHaveBeenCalled();
  });

  it("passes on the guard's refusal", async () => {
    const refuse = () => Promise.reject(new Error('blocked'));
    const { skipped } = await convert(post(bodyOf({ $ref: 'b.json' })), { url }, refuse);
    expect(skipped[0]?.reason).toBe('https://docs.test/v1/b.json could not be read: blocked');
  });

  it('bounds the number of fetches', async () => {
    const fetchText = jest.fn<FetchText>(() => Promise.resolve('{}'));
    const paths = keyed(600, '/p', (i) => ({ $ref: `${i}.json` }));
    await expect(convert(openapi(paths), { url }, fetchText)).rejects.toThrow(/more than 500 files/);
    expect(fetchText.mock.calls.length).toBeLessThanOrEqual(500);
  });
});
