import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Slot } from '../../inspector/types.js';
import { classes } from '../format.js';
import { refreshKeyOf, useQuery } from '../hooks.js';
import type { ViewProps } from '../model.js';
import { Editor, isEditable, Value } from '../widgets/value.js';

/** All the components of the ECS entity that the selected value belongs to. */
export function EntityView({ panel, status }: ViewProps): JSX.Element | null {
  const { inspector, selected } = panel;
  const path = selected?.anchor;
  const [editing, setEditing] = useState<string | undefined>(undefined);
  // The anchor of an object starts with its id, and no ECS row is under one.
  const mayBeRow = path !== undefined && !path.startsWith('#') && /\.\d|\[/.test(path);
  const { data: entity } = useQuery(
    mayBeRow ? (signal) => inspector.entity({ path }, signal) : undefined,
    [path],
    refreshKeyOf(status),
    status.mode === 'live',
  );
  if (!entity?.components.length) return null;

  function activate(field: Slot): void {
    if (field.anchor !== path) panel.select(field);
    else if (isEditable(panel, field)) setEditing(field.anchor);
  }

  return (
    <section class="entity" aria-label={`Entity ${entity.row}`} tabIndex={-1}>
      <h3>Entity {entity.row}</h3>
      <dl>
        {entity.components.map(({ name, fields }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              {fields.map((field) =>
                editing === field.anchor ? (
                  <Editor key={field.label} panel={panel} slot={field} onClose={() => setEditing(undefined)} />
                ) : (
                  <button
                    key={field.label}
                    type="button"
                    class={classes(field.changed && 'changed')}
                    aria-pressed={field.anchor === path}
                    title={`${field.path}: ${field.value.text}`}
                    onClick={() => activate(field)}
                  >
                    <span class="dim">{field.label}</span> <Value value={field.value} short />
                  </button>
                ),
              )}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
