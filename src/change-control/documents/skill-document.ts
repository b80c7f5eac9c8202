import type { Skill } from '../../catalog/skills/skill.js';
import { DEFAULT_SKILL, type SkillInput } from '../../catalog/skills/skills.service.js';
import { DURING_CONVERSATION } from '../../catalog/tools/trigger.js';
import { applyChanges } from '../../common/changes.js';
import { type Form, omitDefaults, withUnixLines } from './document.js';
import { expectBindings, toApprovalDoc, toBindingsDoc, toTriggerDoc, withholdBindings } from './parts.js';

export type SkillDoc = Omit<SkillInput, 'name'> & { name: string };

const ENTRY_DEFAULTS = { triggers: [toTriggerDoc(DURING_CONVERSATION)], parameters: {} };

export function toSkillDoc(skill: Skill): SkillDoc {
  const fields = applyChanges(DEFAULT_SKILL, skill, {});
  const tools = fields.tools.map((entry) => {
    const { triggers, parameters, approval } = entry;
    const parts = {
      triggers: triggers.map(toTriggerDoc),
      parameters: toBindingsDoc(parameters),
      approval: toApprovalDoc(approval),
    };
    return omitDefaults({ ...entry, ...parts }, ENTRY_DEFAULTS);
  });
  return omitDefaults({ ...fields, instructions: withUnixLines(fields.instructions), tools }, DEFAULT_SKILL);
}

export const skillForm: Form<SkillDoc> = {
  defaults: { ...DEFAULT_SKILL },

  withhold: (doc) => (doc.tools ? { ...doc, tools: doc.tools.map(withholdBindings) } : doc),

  settle(given, { current, restore }) {
    const stored = new Map(current?.tools?.map((entry) => [entry.toolId ?? entry.builtIn, entry]));
    const tools = given.tools?.map((entry) =>
      expectBindings(entry, stored.get(entry.toolId ?? entry.builtIn)),
    );
    return restore({
      ...given,
      instructions: given.instructions && withUnixLines(given.instructions),
      tools,
    });
  },
};
