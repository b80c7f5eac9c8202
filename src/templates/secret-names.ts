// Short words that mean a secret only when they stand alone: PASS does, and PASSENGER does not.
const SECRET_WORDS = new Set(['pat', 'jwt', 'pass', 'pwd', 'pw', 'auth', 'dsn', 'bearer', 'cookie', 'otp']);
const SECRET_PARTS = /token|key|secret|passw(?:or)?d|passphrase|credential/i;

const SECRET_ENDING =
  /(?:authori[sz]ation|authentication|token|(?:access|api|auth|refresh)tokens|secrets?|passw(?:or)?ds?|passphrase|passcode|credentials?|cookies|clientassertion|(?:api|access|auth|secret|private|subscription|app|application|master|license|signing|encryption|session)keys?)$/;
// Paging cursors and idempotency keys also end in "token" or "key", but are not secrets.
const CURSOR_ENDING =
  /(?:(?:page|paging|pagination|next|prev|previous|continuation|continue|cursor|sync|skip|delta|scroll|resume|starting|idempotency|clientrequest)token|(?:idempotency|partition|sort|cache|page|public)key)$/;
// Any other name that ends in "key" may be a sign-in, as consumer_key is. These look something up.
const LOOKUP_KEY =
  /^(?:project|issue|space|board|object|file|item|row|record|entity|field|primary|foreign|parent|hash|range|group|flag|feature|translation|message|start|evaluated)$/;
const LIKELY_NAME = /^(?:sig|signature|appid|j?sessionid|phpsessid)$/;
// These may follow a secret's name and leave it one, as in password_confirmation, private_key_pem or token_v2.
const SUFFIX =
  /^(?:\d+|v|value|confirm|confirmation|repeat|hash|pem|base|b|string|text|data|header|raw|plain|new|old|prod|production|live|staging|sandbox|test|dev)$/;
// These start a question about a secret, as in has_password.
const QUESTION = /^(?:is|has|requires?|needs?|include)$/;

const HOLDS_PARENT = /^(?:value|key|data|code|content|raw|access|refresh|old|new|current)?$/i;
const DESCRIBES_PARENT = /^(?:type|id|name|user|username|login|email|url|uri|method|scheme|region|scope)$/;

const FILLER = /^(?:.?|x{2,}|x-oauth-basic|api[_-]?(?:token|key)|none|nopass(?:word)?|unused)$/i;
const MAX_NAME_CHARS = 256;

/** How sure it is that a place holds a secret. A `key` is only `LIKELY`: it is as often a lookup. */
export type Secrecy = 'CERTAIN' | 'LIKELY';

/** Matches all text that holds the name of a secret place, and rules out most other text quickly. */
export const MAY_NAME_SECRET =
  /token|secret|pass|auth|key|credential|cookie|bearer|assertion|jwt|dsn|pw|otp|pat(?!h)|sig|sess|appid|:\\?\/\\?\/[^/]*@/i;

function wordsOf(name: string): string[] {
  const spaced = name.slice(-MAX_NAME_CHARS).replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ');
  return spaced.toLowerCase().match(/[a-z]+|\d+/g) ?? [];
}

/** Whether a variable of this name is a secret by default. */
export function isSecretName(name: string): boolean {
  return SECRET_PARTS.test(name) || wordsOf(name).some((word) => SECRET_WORDS.has(word));
}

/** Whether a header, parameter, form field or member of this name carries a secret. */
export function isSecretPlace(name: string): boolean {
  return secrecyByName(name) === 'CERTAIN';
}

function secrecyByName(name: string): Secrecy | undefined {
  if (!MAY_NAME_SECRET.test(name)) return undefined;
  const words = wordsOf(name);
  while (words.length > 1 && SUFFIX.test(words.at(-1) ?? '')) words.pop();
  const joined = words.join('');
  if (CURSOR_ENDING.test(joined) || QUESTION.test(words[0] ?? '')) return undefined;
  const last = words.at(-1) ?? '';
  if (SECRET_ENDING.test(joined) || SECRET_WORDS.has(last)) return 'CERTAIN';
  if (last !== 'key') return LIKELY_NAME.test(last) ? 'LIKELY' : undefined;
  if (LOOKUP_KEY.test(words.at(-2) ?? '')) return undefined;
  // A header such as X-Shop-Key is a sign-in far more often than a parameter such as shop_key is.
  return /-key\b/i.test(name) ? 'CERTAIN' : 'LIKELY';
}

/** The secrecy of a named place. `parent` is that of the object that it is a member of, and an item has no name. */
export function secrecyOf(name: string, parent?: Secrecy): Secrecy | undefined {
  const own = secrecyByName(name);
  if (!parent || own === 'CERTAIN') return own;
  if (HOLDS_PARENT.test(name)) return parent;
  // An "authorization" may be a payment's, so its other members are not certain to be secrets.
  return DESCRIBES_PARENT.test(wordsOf(name).at(-1) ?? '') ? undefined : 'LIKELY';
}

/** Which halves of a Basic sign-in are secret. Many APIs take their key as the user name, and a filler as the password. */
export function secrecyOfBasic(username: string, password: string): Record<'username' | 'password', boolean> {
  const isFiller = FILLER.test(password);
  const isKey = isFiller || username === password || (looksLikeToken(username) && password.length < 16);
  return { username: isKey, password: !isFiller };
}

/** The secrets in the `username:password` of a Basic sign-in. */
export function secretsOfSignIn(signIn: string): string[] {
  const at = signIn.indexOf(':');
  if (at < 0) return [];
  const [username, password] = [signIn.slice(0, at), signIn.slice(at + 1)];
  const isSecret = secrecyOfBasic(username, password);
  return [isSecret.username ? username : [], isSecret.password ? password : []].flat();
}

export function looksLikeToken(text: string): boolean {
  const isLong = text.length >= 24 || (text.length >= 16 && /\d/.test(text));
  return isLong && /^[\w+/=.~%-]+$/.test(text) && !looksLikePath(text);
}

function looksLikePath(text: string): boolean {
  return /\.[a-z]{2,4}$/.test(text) || (text.includes('/') && !/[A-Z+=]/.test(text));
}
