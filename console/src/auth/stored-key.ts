const ITEM = 'toolyard.apiKey';
const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/;

export const findStoredKey = (): string | null => sessionStorage.getItem(ITEM) ?? localStorage.getItem(ITEM);

export function storeKey(key: string, remember: boolean): void {
  (remember ? localStorage : sessionStorage).setItem(ITEM, key);
}

export function forgetKey(): void {
  sessionStorage.removeItem(ITEM);
  localStorage.removeItem(ITEM);
}

/** The demo's link carries its key. Elsewhere such a link could sign a person in to a stranger's account. */
export function takeKeyFromAddress(): boolean {
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  if (key === null) return false;
  history.replaceState(null, '', location.pathname + location.search);
  if (key && LOOPBACK.test(location.hostname)) storeKey(key, false);
  return true;
}
