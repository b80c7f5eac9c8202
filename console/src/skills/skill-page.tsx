import { TagsInput, Textarea, TextInput } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import { type ReactNode, useRef } from 'react';
import { useNavigate, useParams } from 'react-router';
import { useRead } from '../api/hooks';
import { at, list, text } from '../forms/field';
import { PageForm } from '../forms/page-form';
import { useDraft } from '../forms/use-draft';
import { pickLike } from '../forms/pick-like';
import { Loaded } from '../ui/loaded';
import { Page, Section } from '../ui/page';
import { Remove } from '../ui/remove';
import { NEW_SKILL, saveAgents } from './skill-draft';
import { SkillAgents, SkillTools } from './skill-members';

export function NewSkillPage(): ReactNode {
  return <SkillEditor />;
}

export function SkillPage(): ReactNode {
  const id = Number(useParams().skillId);
  const query = useRead(['skill', id], (client) => client.skills.get(id));
  return <Loaded query={query}>{(skill) => <SkillEditor key={id} stored={skill} />}</Loaded>;
}

function SkillEditor({ stored }: { stored?: Schemas['Skill'] }): ReactNode {
  const navigate = useNavigate();
  // The skill and its connections are separate writes. Where a later one fails, the next try goes on from here.
  const saved = useRef({ id: stored?.id, agents: stored?.agents ?? [] });
  const draft = useDraft(pickLike(NEW_SKILL, stored ?? NEW_SKILL), {
    async save(client, { agents, ...fields }) {
      const { id } = saved.current;
      const skill = await (id ? client.skills.update(id, fields) : client.skills.create(fields));
      saved.current.id = skill.id;
      await saveAgents(client, skill, saved.current.agents, agents);
      return (saved.current = await client.skills.get(skill.id));
    },
    notice: 'Skill saved',
    reread: (skill) => pickLike(NEW_SKILL, skill),
    onSaved: ({ id }) => (stored ? undefined : navigate(`/skills/${id}`, { replace: true })),
  });
  const remove = stored && (
    <Remove
      name={stored.name}
      consequence="Its tools stay in the catalogue."
      impact={(client) => client.skills.impact(stored.id)}
      remove={(client, force) => client.skills.delete(stored.id, { force })}
      leaveTo="/skills"
    />
  );
  return (
    <Page title={stored?.name ?? 'New skill'} parent={{ to: '/skills', label: 'Skills' }} actions={remove}>
      <PageForm draft={draft} submit={stored ? undefined : 'Create skill'}>
        <Section title="About">
          <div className="field-row">
            <TextInput
              label="Name"
              withAsterisk
              description="Letters, digits and underscores."
              {...text(draft, 'name')}
            />
            <TagsInput label="Tags" placeholder="Add a tag" {...list(draft, 'tags')} />
          </div>
          <Textarea
            label="Description"
            autosize
            description="When to use it. The model sees this before it opens the skill."
            {...text(draft, 'description')}
          />
        </Section>
        <SkillTools field={at(draft, 'tools')} />
        <Section title="Instructions" hint="Added to the prompt while the skill is active.">
          <Textarea
            aria-label="Instructions"
            autosize
            minRows={4}
            maxRows={24}
            {...text(draft, 'instructions')}
          />
        </Section>
        <SkillAgents field={at(draft, 'agents')} />
      </PageForm>
    </Page>
  );
}
