import { expect, it } from '@jest/globals';
import { Masker } from './masker.js';

function maskerOf(...secrets: string[]): Masker {
  const masker = new Masker();
  masker.add(secrets);
  return masker;
}

const SECRET = 'can/ary+9= "é\\<';
const escape = (text: string) => JSON.stringify(text).slice(1, -1);

it.each([
  ['plain', SECRET],
  ['URL-encoded', encodeURIComponent(SECRET)],
  ['URL-encoded in lower case', encodeURIComponent(SECRET).toLowerCase()],
  ['URL-encoded but for the slash', encodeURIComponent(SECRET).replace('%2F', '/')],
  ['URL-encoded twice', encodeURIComponent(encodeURIComponent(SECRET))],
  ['form-encoded', new URLSearchParams({ k: SECRET }).toString().slice(2)],
  ['JSON-escaped', escape(SECRET)],
  ['JSON-escaped as ASCII, with the slash', escape(SECRET).replace('é', '\\u00E9').replace('/', '\\/')],
  ['JSON-escaped twice', escape(escape(SECRET))],
  ['XML-escaped', SECRET.replace('"', '&quot;').replace('<', '&#x3c;')],
  ['read as Latin-1', Buffer.from(SECRET).toString('latin1')],
])('masks a secret that is %s', (_, form) => {
  expect(maskerOf(SECRET).text(`<${form}>`)).toBe('<***>');
});

it.each(['u:', 'me:', 'you:'])('masks a secret inside Basic credentials after "%s"', (user) => {
  expect(maskerOf(SECRET).text(Buffer.from(user + SECRET).toString('base64'))).toMatch(
    /^.{0,6}\*\*\*.{0,4}$/,
  );
});

it('masks a secret as a CSV field holds it', () => {
  expect(maskerOf('hunter"2secret').text('u,"hunter""2secret"')).toBe('u,"***"');
});

it('masks keys and numbers, and counts what it masked', () => {
  const masker = maskerOf('12345678');
  expect(masker.json({ 12345678: [912345678, 1234567, true] })).toEqual({ '***': ['9***', 1234567, true] });
  expect(masker.hits).toBe(2);
});

it('masks overlapping secrets whole', () => {
  expect(maskerOf('abcdefgh', 'efghijkl').text('-abcdefghijkl-')).toBe('-***-');
});

it('masks a very long secret, and the password of a URL by itself', () => {
  const long = Array.from({ length: 3000 }, (_, index) => `${index}/`).join('');
  expect(maskerOf(long).text(`<${long}>`)).toMatch(/^<\*+>$/);
  expect(maskerOf('postgres://me:p%40ssword1@db/x').text('bad password p@ssword1')).toBe('bad password ***');
});

it('masks a secret that itself looks like escapes, also as Python prints it', () => {
  const masker = maskerOf(`a%41'b"\\nc&amp;d`);
  expect(masker.text(`'a%41\\'b"\\\\nc&amp;d'`)).toBe("'***'");
  expect(masker.json([`%a%41'b"\\nc&amp;d`])).toEqual(['%***']);
});

it('does not search for a short value', () => {
  expect(maskerOf('1234567').text('order 1234567')).toBe('order 1234567');
});
