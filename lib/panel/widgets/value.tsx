import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../base/errors.js';
import { listen } from '../../base/host.js';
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

interface EditorProps {
  panel: Panel;
  slot: Slot;
  /** `step` is 1 after Tab, and -1 after Shift+Tab. */
  onClose(step?: number): void;
}

/** Edits a value where it stands. Enter, Tab or leaving it makes the edit. A refused edit stays open, with the reason under it. */
export function Editor({ panel, slot, onClose }: EditorProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [error, setError] = useState<string | undefined>(undefined);
  /** Whether something has been typed that is not sent yet. */
  const isTyped = useRef(false);

  useLayoutEffect(() => {
    const { text } = slot.value;
    // A value that is shown cut short is not offered as the starting text, since it would be stored that way.
    input.current!.value = text.endsWith('…') ? '' : text;
    input.current!.focus();
    input.current!.select();
    // This comes before a press on the timeline moves the game, so the edit goes to the frame that it was typed in.
    return listen(panel.root, 'pointerdown', (event) => void (event.target !== input.current && leave()), {
      capture: true,
    });
  }, []);

  useLayoutEffect(
    () => void input.current!.nextElementSibling?.scrollIntoView({ block: 'nearest', inline: 'nearest' }),
    [error],
  );

  function send(): Promise<unknown> {
    isTyped.current = false;
    return panel.inspector.set({ path: slot.anchor, text: input.current!.value });
  }

  function close(step?: number): void {
    isTyped.current = false;
    input.current?.closest<HTMLElement>('[tabindex]')?.focus();
    onClose(step);
  }

  function leave(): void {
    if (isTyped.current) void panel.attempt(send);
    onClose();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!['Escape', 'Enter', 'Tab'].includes(event.key)) return;
    event.preventDefault();
    const step = event.key === 'Tab' ? (event.shiftKey ? -1 : 1) : undefined;
    if (event.key === 'Escape' || (step && !isTyped.current && error === undefined)) return close(step);
    send().then(
      () => close(step),
      (failure: unknown) => setError(messageOf(failure)),
    );
  }

  function onInput(): void {
    isTyped.current = true;
    setError(undefined);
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
        onInput={onInput}
        // The field is still the active element when it is the window that has lost the focus.
        onBlur={({ currentTarget }) => panel.root.activeElement !== currentTarget && leave()}
      />
      <Problem text={error} />
    </span>
  );
}
