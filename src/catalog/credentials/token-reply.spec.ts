import { expect, it } from '@jest/globals';
import { findTokens, parseTokenReply, reasonsOf } from './token-reply.js';

const NOW = Date.parse('2030-01-01T00:00:00Z');
const IN_AN_HOUR = NOW / 1000 + 3600;

it.each<[string, string, number | undefined, string?]>([
  ['a form', 'access_token=t&expires_in=28800&refresh_token=r&token_type=bearer\n', 28_800, 'r'],
  ['a form with `expires`', 'access_token=t&expires=5108', 5108],
  ['a lifetime as text', '{"access_token":"t","expires_in":"3599","expires_on":"1"}', 3599],
  ['a lifetime with a fraction', '{"access_token":"t","expires_in":3600.0}', 3600],
  ['a lifetime of zero', '{"access_token":"t","expires_in":0,"refresh_token":null}', undefined],
  ['no lifetime', '{"access_token":"t","issued_at":"1893456000000"}', undefined],
  ['a moment in seconds', `{"access_token":"t","expires_on":"${IN_AN_HOUR}"}`, 3600],
  ['a moment in milliseconds', `{"access_token":"t","expires_at":${IN_AN_HOUR}000}`, 3600],
  ['a date', '{"token":"t","expires_at":"2030-01-01T01:00:00Z"}', 3600],
  ['a date that has passed', '{"access_token":"t","expires_at":"2029-01-01T01:00:00Z"}', undefined],
  ['camel case', '{"accessToken":"t","expiresIn":60,"refreshToken":"r"}', 60, 'r'],
  [
    "a user's token",
    '{"ok":true,"authed_user":{"access_token":"t","expires_in":9,"refresh_token":"r"}}',
    9,
    'r',
  ],
  ["a bot's token beside a user's", '{"access_token":"t","authed_user":{"access_token":"u"}}', undefined],
  ['an envelope', '{"code":0,"data":{"access_token":"t","expires_in":7200}}', 7200],
  ['an identity token alone', '{"id_token":"t"}', undefined],
  ['a token with its scheme', '{"access_token":"Bearer t\\n"}', undefined],
])('reads %s', (_, text, expiresInSeconds, refreshToken = undefined) => {
  expect(findTokens(parseTokenReply(text), NOW)).toEqual({
    accessToken: 't',
    expiresInSeconds,
    refreshToken,
  });
});

it.each<[string, string[]]>([
  ['{"ok":false,"error":"invalid_refresh_token","token":"old"}', ['invalid_refresh_token']],
  ['error=bad_refresh_token&error_description=It+expired', ['bad_refresh_token', 'It expired']],
  ['{"error":{"message":"Bad client secret","code":1}}', ['Bad client secret']],
  ['{"reason":"Invalid client_id","error":"invalid_client"}', ['invalid_client', 'Invalid client_id']],
  ['{"access_token":"a\\r\\nb"}', []],
  ['<html>access_token=t</html>', []],
])('finds no token in %s', (text, reasons) => {
  const body = parseTokenReply(text);
  expect([findTokens(body), reasonsOf(body)]).toEqual([undefined, reasons]);
});
