import { NativeSelect } from '@mantine/core';
import type { Schemas } from '@toolyard/sdk';
import type { ReactNode } from 'react';
import { findPlaceholders } from '../editors/placeholders';
import { type Field, patch } from '../forms/field';
import { labelled } from '../forms/options';

type Parameter = Schemas['Parameter'];

const STYLES = labelled({
  '': 'Default: repeat the name, objects as JSON',
  form: 'form: 1,2',
  spaceDelimited: 'spaceDelimited: 1 2',
  pipeDelimited: 'pipeDelimited: 1|2',
  deepObject: 'deepObject: name[a]=1',
});
const EXPLODES = labelled({
  '': "The style's default",
  true: 'Yes: a parameter for each item',
  false: 'No: all in one parameter',
});

/** OpenAPI's `style` and `explode`. They matter only where one argument is the whole value. */
export function StyleFields({ entry }: { entry: Field<Parameter> }): ReactNode {
  const { value, style, explode } = entry.value;
  const chosen = [style, typeof explode === 'boolean' && (explode ? 'exploded' : 'not exploded')].filter(
    Boolean,
  );
  if (chosen.length === 0 && value !== `{${findPlaceholders([value])[0]}}`) return null;
  return (
    <details style={{ flexBasis: '100%' }}>
      <summary className="quiet">
        How a list or object is written{chosen.length > 0 && ` (${chosen.join(', ')})`}
      </summary>
      <div className="field-row">
        <NativeSelect
          label="Style"
          data={STYLES}
          value={style ?? ''}
          onChange={({ target }) =>
            patch(entry, { style: (target.value || undefined) as Parameter['style'] })
          }
        />
        <NativeSelect
          label="Explode"
          data={EXPLODES}
          value={String(explode ?? '')}
          onChange={({ target }) =>
            patch(entry, { explode: target.value ? target.value === 'true' : undefined })
          }
        />
      </div>
    </details>
  );
}
