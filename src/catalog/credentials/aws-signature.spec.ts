import { expect, it } from '@jest/globals';
import aws4 from 'aws4';
import type { OutboundRequest } from '../../platform/egress/exchange.js';
import { signForAws } from './aws-signature.js';

// The example keys and the moment of AWS's published test suite.
const KEYS = { accessKeyId: 'AKIDEXAMPLE', secretAccessKey: 'wJalrXUtnFEMI/K7MDENG+bPxRfiCYEXAMPLEKEY' };
const [HOST, REGION] = ['example.amazonaws.com', 'us-east-1'];

async function sign(service: string, fields: Partial<OutboundRequest>) {
  const { path, headers } = await signForAws(
    { method: 'GET', origin: `https://${HOST}`, path: '/', headers: [], body: null, ...fields },
    { type: 'AWS_SIGV4', ...KEYS, region: REGION, service },
    new Date('2015-08-30T12:36:00Z'),
  );
  return { path, headers: Object.fromEntries(headers.map(({ key, value }) => [key, value])) };
}

it.each<[string, Partial<OutboundRequest>, string]>([
  ['get-vanilla', {}, '5fa00fa31553b73ebf1942676e86291e8372ff2a2260956d9b8aae1d763fbf31'],
  ['post-vanilla', { method: 'POST' }, '5da7c1a2acd57cee7505fc6676e4e544621c30862966e37dddb68e92efbe5d6b'],
  [
    'get-vanilla-query-order-key-case',
    { path: '/?Param2=value2&Param1=value1' },
    'b97d918cfa904a5beff61c982a1b6f458b799221646efd99d3219ec94cdf2500',
  ],
])("gives AWS's signature for %s", async (_, request, signature) => {
  expect((await sign('service', request)).headers.authorization).toBe(
    `AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE/20150830/us-east-1/service/aws4_request, SignedHeaders=host;x-amz-date, Signature=${signature}`,
  );
});

it.each([
  ['s3', "/b/a%20b//c+d(1)'%c3%b1=.txt?acl", '/b/a%20b//c%2Bd%281%29%27%C3%B1%3D.txt?acl'],
  ['s3', '/b/folder%2Fkey?prefix=a+b%2Bc&list-type=2', '/b/folder%2Fkey?prefix=a%20b%2Bc&list-type=2'],
  ['lambda', '/functions/arn%3Aaws%3Af//a:b?tag=2&tag=1', '/functions/arn%3Aaws%3Af//a:b?tag=2&tag=1'],
])('agrees with another signer for %s %s', async (service, given, sent) => {
  const { path, headers } = await sign(service, { path: given });
  const other = aws4.sign(
    { host: HOST, path, service, region: REGION, headers: { 'X-Amz-Date': '20150830T123600Z' } },
    KEYS,
  );
  expect(path).toBe(sent);
  expect(headers.authorization).toBe(other.headers?.Authorization);
  expect(headers['x-amz-content-sha256']).toBe(other.headers?.['X-Amz-Content-Sha256']);
});

it("keeps a tool's own payload hash, and replaces its Authorization", async () => {
  const own = [
    { key: 'X-Amz-Content-Sha256', value: 'UNSIGNED-PAYLOAD' },
    { key: 'Authorization', value: 'old' },
  ];
  expect((await sign('s3', { method: 'PUT', body: 'text', headers: own })).headers).toEqual({
    host: HOST,
    'x-amz-content-sha256': 'UNSIGNED-PAYLOAD',
    'x-amz-date': '20150830T123600Z',
    authorization: expect.stringContaining('SignedHeaders=host;x-amz-content-sha256;x-amz-date,'),
  });
});
