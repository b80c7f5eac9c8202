import { expect, it } from '@jest/globals';
import { isSecretName, isSecretPlace, secretsOfSignIn } from './secret-names.js';

const words = (text: string) => text.trim().split(/\s+/);

it('takes a variable for a secret by its name, and short words only whole', () => {
  const secrets = words('GITHUB_PAT JWT db_pass dbPwd AUTH_HEADER SentryDSN apikey MY_TOKEN_2 githubPAT');
  const ordinary = words('PATH AUTHOR PASSENGER COMPASS PATIENT_ID REGION BASE_URL DISPATCH');
  expect([...secrets, ...ordinary].filter(isSecretName)).toEqual(secrets);
});

it('takes a place for a secret by its name', () => {
  const secrets = words(`
    X-PagerDuty-Token X-Statuspage-Api-Key page_access_token DD-APPLICATION-KEY X-Master-Key apikey Cookie
    password Passwd pwd user[password] password_confirmation password2 clientSecret private_key_pem X-Auth
    Proxy-Authorization secret_access_key client_assertion github_pat jwt sentry_dsn api_keys
    api_key_v2 api_token_prod token_v2 X-Auth-Token-V2 X-Shop-Key-2 secretText privateKeyData access_tokens`);
  const ordinary = words(`
    pageToken next_page_token NextToken $skiptoken X-Idempotency-Key sort_key max_tokens token_type author key
    issueKey auth_type has_password passenger path compass secret_name token_url public_key keyword`);
  expect([...secrets, ...ordinary].filter(isSecretPlace)).toEqual(secrets);
});

it.each([
  ['ada', 'hunter22', ['hunter22']],
  ['same-key', 'same-key', ['same-key', 'same-key']],
  ['sk_live_1', '', ['sk_live_1']],
  ['sk_live_1', 'X', ['sk_live_1']],
  ['sk_live_1', 'x-oauth-basic', ['sk_live_1']],
  ['9f86d081884c7d659a2feaa0', 'anything', ['9f86d081884c7d659a2feaa0', 'anything']],
  ['AC9f86d081884c7d659a2feaa0', '2c26b46b68ffc68ff99b', ['2c26b46b68ffc68ff99b']],
])('finds the secrets of the Basic sign-in %s:%s', (username, password, secrets) =>
  expect(secretsOfSignIn(`${username}:${password}`)).toEqual(secrets),
);
