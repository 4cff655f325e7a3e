import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../base/errors.js';
import type { Difference, Slot, ValueInfo } from '../../inspector/types.js';
import { classes, shorten } from '../format.js';
import type { Panel } from '../model.js';
import { Problem } from './controls.js';

const NOT_FINITE = /^(?:NaN|-?Infinity)$/;

/** An undefined `value` means that the frame has nothing at that path. */
export function Value({ value, short }: { value: ValueInfo | undefined; short?: boolean }): JSX.Element {
  if (!value) return <span class="value is-empty">absent</span>;
  const { type, text, preview } = value;
  const isPlain = text === 'Object' && preview !== undefined;
  return (
    <span
      class={classes('value', `is-${type}`, type === 'number' && NOT_FINITE.test(text) && 'is-broken')}
      title={value.hint}
    >
      {!isPlain && (short && type === 'number' ? shorten(text) : text)}
      {preview !== undefined && !text.startsWith('Date ') && (
        <span class="preview">{isPlain ? preview : ` ${preview}`}</span>
      )}
    </span>
  );
}

/** With `short`, two numbers are rounded, unless they would then read the same. */
export function Change({ before, after, short }: Omit<Difference, 'path'> & { short?: boolean }): JSX.Element {
  const isRounded =
    short && before?.type === 'number' && after?.type === 'number' && shorten(before.text) !== shorten(after.text);
  return (
    <span class="change" title={isRounded ? `${before.text} → ${after.text}` : undefined}>
      <Value value={before} short={isRounded} />
      <span class="dim"> → </span>
      <Value value={after} short={isRounded} />
    </span>
  );
}

export function isEditable(panel: Panel, { path, value }: Slot): boolean {
  return panel.canEdit && value.type !== 'object' && value.type !== 'reference' && !path.startsWith('$');
}

/** Edits a value where it stands. A refused edit stays open, with the reason under it. */
export function Editor({ panel, slot, onClose }: { panel: Panel; slot: Slot; onClose(): void }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [error, setError] = useState<string | undefined>(undefined);

  useLayoutEffect(() => {
    const { text } = slot.value;
    // A value that is shown cut short is not offered as the starting text, since it would be stored that way.
    input.current!.value = text.endsWith('…') ? '' : text;
    input.current!.focus();
    input.current!.select();
  }, []);

  function close(): void {
    input.current?.closest<HTMLElement>('[tabindex]')?.focus();
    onClose();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' && event.key !== 'Enter') return;
    event.preventDefault();
    if (event.key === 'Escape') return close();
    const edit = { path: slot.anchor, text: input.current!.value };
    panel.inspector.set(edit).then(close, (failure: unknown) => setError(messageOf(failure)));
  }

  return (
    <span class="editor" onClick={(event) => event.stopPropagation()}>
      <input
        ref={input}
        aria-label={`New value of ${slot.path}`}
        aria-invalid={error !== undefined}
        spellcheck={false}
        autocapitalize="off"
        onKeyDown={onKeyDown}
        onInput={() => setError(undefined)}
        onBlur={onClose}
      />
      <Problem text={error} />
    </span>
  );
}
