import { isSameJson, type Json, type JsonObject, stringifyJson } from '../../common/json.js';
import { mapValues } from '../../common/lists.js';
import { KEPT_DICTS, type KeptDict } from '../../platform/sandbox/system-parameters.js';
import type { CallSuccess } from '../../platform/sandbox/types.js';

/** Changes to the keys of the kept dicts. `[value]` sets a key, and `[]` removes it. */
export type DictsPatch = Partial<Record<KeptDict, Record<string, [Json] | []>>>;

/**
 * The kept dicts as one running function was given them. A function that it calls works on a copy with the caller's
 * changes so far, under the same lease, and its own changes then pass key by key to all the functions above it.
 */
export class DictsView {
  private readonly news: DictsPatch[] = [];

  constructor(
    public memory: JsonObject,
    private readonly caller?: DictsView,
  ) {}

  get outermost(): DictsView {
    return this.caller?.outermost ?? this;
  }

  /** The view for a function that this one calls. */
  lend(changesSoFar: DictsPatch): DictsView {
    return new DictsView(applyPatch(this.memory, changesSoFar), this);
  }

  toPatch(changed: CallSuccess['changed']): DictsPatch {
    return toPatch(this.memory, changed);
  }

  passUp(patch: DictsPatch): void {
    for (let view = this.caller; view; view = view.caller) {
      view.memory = applyPatch(view.memory, patch);
      view.news.push(patch);
    }
  }

  /** The changes that the function has yet to be told of. */
  takeNews(): DictsPatch[] {
    return this.news.splice(0);
  }
}

export function applyPatch(memory: JsonObject, patch: DictsPatch): JsonObject {
  const patched = { ...memory };
  for (const name of KEPT_DICTS.filter((each) => patch[each])) {
    const entries = new Map(Object.entries((memory[name] ?? {}) as JsonObject));
    for (const [key, change] of Object.entries(patch[name] ?? {})) {
      if (Array.isArray(change) && change.length === 1) entries.set(key, change[0]);
      else entries.delete(key);
    }
    patched[name] = Object.fromEntries(entries);
  }
  return patched;
}

/** The changes of two calls that began with the same dicts. Where both changed one key, the later call's value stands. */
export function mergeDicts(base: JsonObject, earlier: JsonObject, later: JsonObject): JsonObject {
  // Usually nobody else has changed anything, and the function's own order of keys is kept.
  if (stringifyJson(earlier) === stringifyJson(base)) return later;
  return applyPatch(earlier, toPatch(base, later));
}

function toPatch(memory: JsonObject, changed: JsonObject): DictsPatch {
  const at = (dict: JsonObject, key: string): [Json] | [] =>
    Object.hasOwn(dict, key) ? [dict[key] as Json] : [];
  return mapValues(changed as Record<string, JsonObject>, (after, name) => {
    const before = (memory[name] ?? {}) as JsonObject;
    const differing = Object.keys({ ...before, ...after }).filter(
      (key) => !isSameJson(at(before, key), at(after, key)),
    );
    return Object.fromEntries(differing.map((key) => [key, at(after, key)]));
  });
}
