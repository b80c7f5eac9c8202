export const CALL_NAME = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;

// Leaves room for a suffix.
const STEM_CHARS = 56;

/** The name that a model would see for a display name, if no other tool had it. */
export function toCallName(name: string): string {
  if (CALL_NAME.test(name)) return name;
  const words =
    name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[A-Za-z\d]+/g) ?? [];
  const joined = words.join('_');
  const named = /\s/.test(name) ? joined.toLowerCase() : joined;
  return (/^[A-Za-z]/.test(named) ? named : ['tool', named].filter(Boolean).join('_')).slice(0, 64);
}

export function stemOf(callName: string): string {
  return callName.slice(0, STEM_CHARS);
}

/** Adds to `taken` the wanted name, or the first numbered one that is free. */
export function takeCallName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${stemOf(wanted)}_${count}`;
  taken.add(name);
  return name;
}
