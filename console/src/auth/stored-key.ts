const ITEM = 'toolyard.apiKey';
// Changes with each sign-out. A tab's own key counts only while this is as it was when that tab signed in.
const SIGN_OUT = 'toolyard.lastSignOut';
const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/;

const lastSignOut = (): string => localStorage.getItem(SIGN_OUT) ?? '';

export function findStoredKey(): string | null {
  // A tab that the browser had put to sleep has missed the news.
  if ((sessionStorage.getItem(SIGN_OUT) ?? '') !== lastSignOut()) sessionStorage.clear();
  sessionStorage.setItem(SIGN_OUT, lastSignOut());
  return sessionStorage.getItem(ITEM) ?? localStorage.getItem(ITEM);
}

export function storeKey(key: string, remember: boolean): void {
  sessionStorage.removeItem(ITEM);
  sessionStorage.setItem(SIGN_OUT, lastSignOut());
  (remember ? localStorage : sessionStorage).setItem(ITEM, key);
}

/** Forgets the key that this tab used. Where that was the tab's own, the device's stays. */
export function forgetKey(): void {
  (sessionStorage.getItem(ITEM) === null ? localStorage : sessionStorage).removeItem(ITEM);
}

export function signOutEverywhere(): void {
  sessionStorage.clear();
  localStorage.removeItem(ITEM);
  localStorage.setItem(SIGN_OUT, String(Date.now()));
}

export const isSignOut = ({ key }: StorageEvent): boolean => key === SIGN_OUT;

/** The demo's link carries its key. Elsewhere such a link could sign a person in to a stranger's account. */
export function takeKeyFromAddress(): boolean {
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  if (key === null) return false;
  history.replaceState(null, '', location.pathname + location.search);
  if (key && LOOPBACK.test(location.hostname)) storeKey(key, false);
  return true;
}
