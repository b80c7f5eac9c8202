import { Fragment, type ReactNode } from 'react';
import { toText } from './format';
import { Warnings } from './notices';
import { labelOf } from './wording';

/** What a change holds in place of a secret, and what an apply or a revert stores where it had none to put. */
const WITHHELD = '__SECRET_WITHHELD__';

/** Text in which each withheld secret reads as one. */
export function WithSecrets({ text }: { text: string }): ReactNode {
  return text.split(WITHHELD).map((part, index) => (
    <Fragment key={index}>
      {index > 0 && <span className="withheld">secret withheld</span>}
      {part}
    </Fragment>
  ));
}

/** Names the fields of a form that still wait for a secret. */
export function LackingSecrets({ fields }: { fields: object }): ReactNode {
  const lacking = Object.entries(fields).filter(([, value]) => toText(value ?? null, 0).includes(WITHHELD));
  if (lacking.length === 0) return null;
  const where = lacking.map(([field]) => labelOf(field)).join(', ');
  const warning = `A secret is missing from the ${where}, since an apply or a revert had none to put there. Replace ${WITHHELD} with it. Until then, whatever needs it fails.`;
  return <Warnings warnings={[warning]} />;
}
