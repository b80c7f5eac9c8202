import { describe, expect, it } from '@jest/globals';
import { compileRequest } from '../../templates/compile-request.js';
import type { ImportedTool } from './convert-document.js';
import { bodyOf, call, FORM, object, only, post, STRING, swagger } from './spec-support.js';

const JSON_TYPE = 'application/json';
const MULTIPART = 'multipart/form-data';
const BYTES = 'application/octet-stream';
const BINARY = { type: 'string', format: 'binary' };
const BINARIES = { type: 'array', items: BINARY };
const FILE = { id: `file_${'0'.repeat(32)}`, name: 'a.png', contentType: 'image/png', size: 3 };

const typesOf = (tool: ImportedTool): object =>
  Object.fromEntries(tool.arguments.map(({ name, dataType }) => [name, dataType]));

function multipart(fields: object, encoding?: object): object {
  return post(bodyOf(object(fields, { required: Object.keys(fields) }), MULTIPART, encoding));
}

function offering(schemas: Record<string, object>): object {
  const content = Object.fromEntries(Object.entries(schemas).map(([type, schema]) => [type, { schema }]));
  return post({ requestBody: { content } });
}

function bodyWithFile(tool: ImportedTool, name: string): string | null {
  return compileRequest(tool).render(new Map([[name, FILE.id]]), new Map([[name, FILE]])).request.body;
}

describe('files in a form', () => {
  it('takes a file where the field is one file or several', async () => {
    const tool = await only(multipart({ scan: { anyOf: [BINARY, BINARIES] } }));
    expect(tool.arguments).toEqual([{ name: 'scan', dataType: 'FILE', required: true }]);
    expect(tool.warnings).toEqual(['"scan" takes several files, and the tool sends one (POST /x)']);
  });

  it('makes two arguments of a field that is a file or a URL', async () => {
    const tool = await only(multipart({ scan: { oneOf: [BINARY, { ...STRING, format: 'uri' }] } }));
    expect(tool.arguments).toMatchObject([
      { name: 'scan', dataType: 'STRING', required: false },
      { name: 'scan_file', dataType: 'FILE', required: false },
    ]);
    expect(call(tool, { scan: 'https://a.test/' }).body?.match(/name=.*/g)).toEqual(['name="scan"']);
    expect(bodyWithFile(tool, 'scan_file')?.match(/name=.*/g)).toEqual(['name="scan"; filename="a.png"']);
  });

  it('offers no file in place of a bound value', async () => {
    const bind = { scan: { value: 'logo' } };
    expect(typesOf(await only(multipart({ scan: { oneOf: [BINARY, STRING] } }), { bind }))).toEqual({});
  });

  it('keeps a form encoded where its field also takes text', async () => {
    const tool = await only(post(bodyOf(object({ scan: { oneOf: [BINARY, STRING] } }), FORM)));
    expect(call(tool, { scan: 'a' }).body).toBe('scan=a');
  });

  it('knows a file by the type of its part, unless the part is base64', async () => {
    const png = { contentType: 'image/png' };
    const tool = await only(multipart({ a: {}, b: { ...STRING, format: 'byte' } }, { a: png, b: png }));
    expect(typesOf(tool)).toEqual({ a: 'FILE', b: 'STRING' });
    expect(tool.arguments[0]?.description).toBe("The file's type should be image/png.");
  });

  it('knows a file by its description, and says so', async () => {
    const scan = { ...STRING, description: 'The file to upload.' };
    const tool = await only(
      multipart({ scan, name: { ...STRING, description: 'Name of the file to upload.' } }),
    );
    expect(typesOf(tool)).toEqual({ scan: 'FILE', name: 'STRING' });
    expect(tool.warnings).toEqual([expect.stringContaining('"scan" is not declared as binary')]);
  });

  it('warns of each part whose type is not sent', async () => {
    const meta = object({ a: STRING });
    const encoding = { offer: { contentType: 'application/sdp' }, deep: { style: 'deepObject' } };
    const tool = await only(multipart({ meta, offer: STRING, deep: meta, scan: BINARY }, encoding));
    expect(tool.warnings).toEqual([
      expect.stringContaining('"meta" is sent without its Content-Type, application/json'),
      expect.stringContaining('"offer" is sent without its Content-Type, application/sdp'),
    ]);
  });

  it('warns of a text field that only its description calls multipart', async () => {
    const scan = { ...STRING, description: 'Send it as multipart/form-data.' };
    const { warnings } = await only(post(bodyOf(object({ scan }), FORM)));
    expect(warnings).toEqual([expect.stringContaining('"scan" is described as multipart')]);
  });

  it('warns where the document names no parts', async () => {
    const { warnings } = await only(post(bodyOf({ type: 'object' }, MULTIPART)));
    expect(warnings).toEqual([expect.stringContaining('no file can be attached')]);
  });

  it("takes Swagger's type file", async () => {
    const parameters = [{ in: 'formData', name: 'scan', type: 'file' }];
    const tool = await only(swagger({ '/x': { post: { parameters } } }));
    expect(bodyWithFile(tool, 'scan')).toContain('name="scan"; filename="a.png"');
  });
});

describe('files in JSON', () => {
  it('sends a binary property as base64, and leaves it out when omitted', async () => {
    const tool = await only(post(bodyOf(object({ scan: BINARY }))));
    expect(bodyWithFile(tool, 'scan')).toBe(`{"scan":"[${FILE.id}, 3 bytes, as base64]"}`);
    expect(call(tool).body).toBe('{}');
    expect(tool.warnings).toEqual([expect.stringContaining('sent as base64')]);
  });

  it.each([object({ scan: BINARY }), BINARIES])('warns of a file that lies deeper (%#)', async (page) => {
    const { warnings } = await only(post(bodyOf(object({ page }))));
    expect(warnings).toEqual([expect.stringContaining('A file inside an object, list or union')]);
  });
});

describe('files among several body types', () => {
  it('prefers multipart to JSON that declares files', async () => {
    const schema = object({ scan: BINARY });
    const tool = await only(offering({ [JSON_TYPE]: schema, [MULTIPART]: schema }));
    expect(tool).toMatchObject({ form: [{ key: 'scan', value: '{scan}' }], warnings: [] });
  });

  it.each([
    [MULTIPART, object({ scan: { oneOf: [BINARY, STRING] } })],
    [BYTES, BINARY],
  ])('warns where JSON is sent and only %s takes a file', async (type, schema) => {
    const { warnings } = await only(offering({ [JSON_TYPE]: object({ url: STRING }), [type]: schema }));
    expect(warnings).toEqual([
      `Files can be sent only as ${type}, and the tool sends ${JSON_TYPE} (POST /x)`,
    ]);
  });

  it.each([
    ['application/xml', object({ a: STRING })],
    [MULTIPART, BINARY],
  ])('sends a whole file where %s cannot be filled', async (type, schema) => {
    const tool = await only(offering({ [type]: schema, [BYTES]: BINARY }));
    expect(tool).toMatchObject({ body: '{body}', headers: [{ key: 'Content-Type', value: BYTES }] });
  });
});
