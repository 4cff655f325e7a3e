import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { classes, percent } from '../format.js';
import { Icon, type IconName } from './icon.js';

interface ButtonProps {
  /** Its name. It is written out unless the button has an icon and no `kind`. */
  label: string;
  icon?: IconName;
  kind?: 'plain' | 'primary';
  /** What its tooltip says, if not the label. */
  hint?: string;
  pressed?: boolean;
  disabled?: boolean;
  class?: string;
  onClick(): void;
}

export function Button({ label, icon, kind, hint, pressed, disabled, onClick, ...rest }: ButtonProps): JSX.Element {
  const isBare = icon !== undefined && kind === undefined;
  return (
    <button
      type="button"
      class={classes(isBare ? 'tool' : 'button', kind === 'primary' && kind, rest.class)}
      aria-label={isBare ? label : undefined}
      aria-pressed={pressed}
      title={hint ?? (isBare ? label : undefined)}
      disabled={disabled}
      onClick={() => onClick()}
    >
      {icon && <Icon name={icon} />}
      {!isBare && label}
    </button>
  );
}

export function FileButton(props: Omit<ButtonProps, 'onClick'> & { onFile(file: File): void }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  function take({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    const file = currentTarget.files?.[0];
    // Without this, choosing the same file again would fire no change event.
    currentTarget.value = '';
    if (file) props.onFile(file);
  }
  return (
    <>
      <Button {...props} onClick={() => input.current!.click()} />
      <input ref={input} type="file" hidden onChange={take} />
    </>
  );
}

interface FieldProps {
  label: string;
  placeholder?: string;
  icon?: IconName;
  value: string;
  /** What it offers as the user types. */
  suggestions?: readonly string[];
  invalid?: boolean;
  onInput(value: string): void;
  onEnter?(event: KeyboardEvent): void;
  children?: ComponentChildren;
}

export function Field({ label, icon = 'search', suggestions, ...props }: FieldProps): JSX.Element {
  const list = suggestions && label.replace(/\W/g, '-');
  return (
    <div class={classes('field', props.invalid && 'invalid')}>
      <Icon name={icon} />
      <input
        aria-label={label}
        aria-invalid={props.invalid}
        placeholder={props.placeholder ?? label}
        value={props.value}
        list={list}
        spellcheck={false}
        autocomplete="off"
        autocapitalize="off"
        onInput={({ currentTarget }) => props.onInput(currentTarget.value)}
        onKeyDown={(event) => event.key === 'Enter' && props.onEnter?.(event)}
      />
      {suggestions && (
        <datalist id={list}>
          {suggestions.map((value) => (
            <option value={value} />
          ))}
        </datalist>
      )}
      {props.children}
    </div>
  );
}

interface FrameInputProps {
  label: string;
  value: number;
  class?: string;
  onCommit(frame: number): void;
}

/** Shows `value` until the user types in it, so a running game does not write over what is typed. */
export function FrameInput({ label, value, onCommit, ...rest }: FrameInputProps): JSX.Element {
  const [draft, setDraft] = useState<string | undefined>(undefined);
  const [isTyped, setTyped] = useState(false);
  const isValid = /^\s*\d+\s*$/.test(draft ?? '0');
  function commit(): void {
    if (isTyped && isValid) onCommit(Number(draft));
    setTyped(false);
  }
  return (
    <input
      class={classes('number', rest.class)}
      aria-label={label}
      aria-invalid={!isValid}
      title={isValid ? label : 'A frame is a whole number'}
      inputMode="numeric"
      value={draft ?? value}
      onFocus={({ currentTarget }) => {
        setDraft(currentTarget.value);
        currentTarget.select();
      }}
      onInput={({ currentTarget }) => {
        setDraft(currentTarget.value);
        setTyped(true);
      }}
      onKeyDown={({ key }) => (key === 'Enter' ? commit() : key === 'Escape' && setTyped(false))}
      onBlur={() => {
        commit();
        setDraft(undefined);
      }}
    />
  );
}

interface NoteInputProps {
  label: string;
  placeholder: string;
  value: string;
  maxLength?: number;
  takesFocus?: boolean;
  onCommit(text: string): void;
  onEnd?(byKey: boolean): void;
}

/** A line of prose. Enter or leaving the field commits it, and Escape takes back what was typed. */
export function NoteInput({
  label,
  placeholder,
  value,
  maxLength,
  takesFocus,
  onCommit,
  onEnd,
}: NoteInputProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const committed = useRef(value);
  useLayoutEffect(() => void (input.current!.value = committed.current = value), [value]);
  useLayoutEffect(() => void (takesFocus && input.current!.focus()), []);
  function end(field: HTMLInputElement, byKey: boolean): void {
    if (field.value !== committed.current) onCommit((committed.current = field.value));
    onEnd?.(byKey);
  }
  function onKeyDown({ key }: KeyboardEvent): void {
    if (key === 'Escape') input.current!.value = committed.current;
    if (key === 'Escape' || key === 'Enter') end(input.current!, true);
  }
  return (
    <input
      ref={input}
      class="note"
      aria-label={label}
      placeholder={placeholder}
      maxLength={maxLength}
      autocomplete="off"
      onKeyDown={onKeyDown}
      onBlur={({ currentTarget }) => end(currentTarget, false)}
    />
  );
}

/** Says that the history is still being read. */
export function Reading({ progress = 1 }: { progress?: number }): JSX.Element | null {
  if (progress >= 1) return null;
  return (
    <div class="reading" role="progressbar" aria-label="Reading the history" aria-valuenow={Math.floor(progress * 100)}>
      <div style={{ width: percent(progress) }} />
    </div>
  );
}

/** With no `share`, the bar shows only that work is going on. */
export function Progress({ label, share }: { label: string; share: number | undefined }): JSX.Element {
  return (
    <div class="meter progress" role="progressbar" aria-label={label} aria-valuenow={share && Math.floor(share * 100)}>
      <span class={classes(share === undefined && 'busy')} style={{ width: percent(share ?? 1) }} />
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Problem({ text }: { text: string | undefined }): JSX.Element | null {
  if (text === undefined) return null;
  return (
    <p class="problem" role="alert">
      {text}
    </p>
  );
}
