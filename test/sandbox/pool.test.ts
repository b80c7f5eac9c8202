import { setImmediate as settle } from 'node:timers/promises';
import { afterEach, describe, expect, it, jest } from '@jest/globals';
import { Pool } from '../../src/platform/sandbox/pool.js';

class FakeWorker {
  isAlive = true;
  stop(): void {
    this.isAlive = false;
  }
}

/** Calls are named like `1a`: the account, then the key. Each runs until the test finishes it. */
function newPool(workers: number, workersPerAccount: number) {
  const pool = new Pool<FakeWorker>({ workers, workersPerAccount, queuedPerAccount: 100, idleMs: 60_000 });
  const clock = jest.spyOn(performance, 'now').mockReturnValue(0);
  const served: string[] = [];
  const started: FakeWorker[] = [];
  const finishers: (() => void)[] = [];
  async function call(...names: string[]): Promise<void> {
    for (const name of names) {
      void pool.use(parseInt(name), name.slice(1), undefined, (slot) => {
        if (!slot.worker) started.push((slot.worker = new FakeWorker()));
        served.push(name);
        return new Promise<void>((resolve) => finishers.push(resolve));
      });
    }
    await settle();
  }
  async function finish(count: number): Promise<void> {
    for (let done = 0; done < count; done += 1) await settle(finishers.shift()?.());
  }
  return { pool, call, finish, served, started, clock };
}

describe('the pool', () => {
  afterEach(() => void jest.restoreAllMocks());

  it('caps each account and the whole', async () => {
    const { call, served } = newPool(3, 2);
    await call('1a', '1a', '1a', '2a', '2a');
    expect(served).toEqual(['1a', '1a', '2a']);
  });

  it("serves a newcomer before another account's backlog", async () => {
    const { call, finish, served } = newPool(2, 2);
    await call('1a', '1a', '1a', '1a', '1a', '2a');
    await finish(1);
    expect(served).toEqual(['1a', '1a', '2a']);
  });

  it('takes turns between accounts', async () => {
    const { call, finish, served } = newPool(1, 1);
    await call('1a', '2a', '2a', '3a', '3a', '1a');
    await finish(5);
    expect(served).toEqual(['1a', '2a', '3a', '1a', '2a', '3a']);
  });

  it('prefers a warm worker, until another call has waited too long', async () => {
    const { call, finish, served, clock } = newPool(1, 1);
    await call('1a', '1b', '1a', '1a');
    await finish(1);
    clock.mockReturnValue(1000);
    await finish(1);
    expect(served).toEqual(['1a', '1a', '1b']);
  });

  it('settles on a share for each busy program, instead of replacing workers over and over', async () => {
    const { pool, started } = newPool(8, 8);
    const work = async (slot: { worker?: FakeWorker }) => {
      const turns = slot.worker ? 1 : 20;
      if (!slot.worker) started.push((slot.worker = new FakeWorker()));
      for (let turn = 0; turn < turns; turn += 1) await settle();
    };
    const caller = async (_: unknown, index: number) => {
      for (let call = 0; call < 20; call += 1) await pool.use(1, `program ${index % 3}`, undefined, work);
    };
    await Promise.all(Array.from({ length: 64 }, caller));
    expect(started.length).toBeLessThanOrEqual(16);
  });

  it('makes room by retiring the longest idle worker', async () => {
    const { call, finish, started } = newPool(2, 2);
    await call('1a', '2a');
    await finish(2);
    await call('3a');
    expect(started.map((worker) => worker.isAlive)).toEqual([false, true, true]);
  });

  it('lets an account keep more idle workers than it may run, until another needs the room', async () => {
    const { call, finish, started } = newPool(4, 1);
    for (const name of ['2a', '1a', '1b', '1c', '1a', '1b', '1c', '3a']) {
      await call(name);
      await finish(1);
    }
    expect(started.map((worker) => worker.isAlive)).toEqual([true, false, true, true, true]);
  });

  it("does not let an account's stream of new sessions push out another's worker", async () => {
    const { call, finish, started, clock } = newPool(2, 1);
    for (const [index, name] of ['2a', '1a', '1b', '1c'].entries()) {
      clock.mockReturnValue(index * 2000);
      await call(name);
      await finish(1);
    }
    expect(started.map((worker) => worker.isAlive)).toEqual([true, false, false, true]);
  });

  it('serves a session that has a worker in its turn, ahead of later new ones', async () => {
    const { call, finish, served } = newPool(8, 1);
    await call('1a', '1b', '1a', '1c');
    await finish(3);
    expect(served).toEqual(['1a', '1b', '1a', '1c']);
  });

  it('replaces a worker that died while idle', async () => {
    const { call, finish, started } = newPool(1, 1);
    await call('1a');
    await finish(1);
    started[0]?.stop();
    await call('1a');
    expect(started).toHaveLength(2);
  });
});
