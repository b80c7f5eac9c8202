import { isJsonObject, type Json, toText } from '../../common/json.js';
import { type Secrecy, secrecyOf } from '../../templates/secret-names.js';
import { isSecretValue, MASK, visitText } from '../../templates/secret-places.js';

interface Options {
  /** Is told each value that is masked. */
  onFound?: (secret: string) => void;
  /** Leaves the text inside strings alone, and goes by the names of members. */
  membersOnly?: boolean;
}

/** A copy in which whatever stands under a secret's name, at any depth, is masked. */
export function hideNamed<T extends Json>(whole: T, { onFound, membersOnly }: Options = {}): T {
  const hide = (text: string, secrecy: Secrecy): string => {
    if (secrecy !== 'CERTAIN' || !isSecretValue(text)) return text;
    onFound?.(text);
    return MASK;
  };
  const visit = (value: Json, secrecy?: Secrecy): Json => {
    if (Array.isArray(value)) return value.map((item) => visit(item, secrecy));
    if (isJsonObject(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([name, item]) => [
          name,
          visit(item, secrecyOfMember(name, item, secrecy)),
        ]),
      );
    }
    // A value that holds a mask has had its secret taken out, and the rest of it is worth reading.
    if (secrecy === 'CERTAIN' && !toText(value).includes(MASK))
      return hide(toText(value), secrecy) === MASK ? MASK : value;
    return typeof value === 'string' && !membersOnly ? visitText(value, hide) : value;
  };
  return visit(whole) as T;
}

/** The secrets inside a value, such as the password in a URL, a connection string or an object. */
export function secretsWithin(value: Json, { membersOnly }: Options = {}): string[] {
  const found: string[] = [];
  hideNamed(value, { onFound: (secret) => found.push(secret), membersOnly });
  return found;
}

// As a number or a list, "tokens" is a model's usage or its words. As an object it holds a sign-in's.
function secrecyOfMember(name: string, value: Json, parent?: Secrecy): Secrecy | undefined {
  return name === 'tokens' && isJsonObject(value) ? 'CERTAIN' : secrecyOf(name, parent);
}
