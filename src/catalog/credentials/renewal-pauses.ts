import type { Credential } from './credential.js';

const FIRST_PAUSE_MS = 2000;
const MAX_PAUSE_MS = 60_000;

interface Pause {
  lengthMs: number;
  /** On this process's monotonic clock. */
  until: number;
}

/**
 * Spaces out renewals that do not help, since providers limit how many tokens they give. Each status has
 * its own pause, so that one tool's lasting 403 does not delay the renewal for another's 401.
 */
export class RenewalPauses {
  // Keyed by the cached credential, so an edit ends its pauses.
  private readonly pauses = new WeakMap<Credential, Map<number, Pause>>();

  isPaused(credential: Credential, status: number): boolean {
    return performance.now() < (this.pauses.get(credential)?.get(status)?.until ?? 0);
  }

  /** Starts a pause twice as long as the last. Calls that were refused together count once. */
  begin(credential: Credential, status: number): void {
    if (this.isPaused(credential, status)) return;
    const byStatus = this.pauses.get(credential) ?? new Map<number, Pause>();
    const last = byStatus.get(status);
    const lengthMs = last ? Math.min(last.lengthMs * 2, MAX_PAUSE_MS) : FIRST_PAUSE_MS;
    this.pauses.set(credential, byStatus.set(status, { lengthMs, until: performance.now() + lengthMs }));
  }

  end(credential: Credential, status: number): void {
    this.pauses.get(credential)?.delete(status);
  }
}
