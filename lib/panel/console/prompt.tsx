import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useTabState } from '../hooks.js';
import type { ConsoleModel } from './model.js';

const MAX_SHOWN = 40;

interface Choices {
  /** The line that they complete. */
  typed: string;
  lines: string[];
  /** The one that Tab has stepped to, or -1. */
  index: number;
}

const NO_CHOICES: Choices = { typed: '', lines: [], index: -1 };

/** The line being typed, with completion on Tab and the history on Up and Down. */
export function Prompt({ model }: { model: ConsoleModel }): JSX.Element {
  const [draft, keepDraft] = useTabState(model, 'draft', '');
  const [choices, setChoices] = useState(NO_CHOICES);
  const input = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  /** How many lines back Up has gone, and what had been typed before it. */
  const walk = useRef({ back: 0, draft: '' });

  useLayoutEffect(() => void model.loadHistory(), [model]);
  useLayoutEffect(
    () => list.current?.children[choices.index]?.scrollIntoView({ block: 'nearest', inline: 'nearest' }),
    [choices],
  );

  /** The element is written at once, since the next key may come before the next drawing. */
  function show(line: string, offered = NO_CHOICES): void {
    if (input.current!.value !== line) input.current!.value = line;
    keepDraft(line);
    setChoices(offered);
  }

  /** Undefined if the line has changed meanwhile. */
  async function choicesFor(typed: string): Promise<Choices | undefined> {
    const lines = await model.complete(typed);
    return input.current?.value === typed ? { typed, lines, index: -1 } : undefined;
  }

  async function type(line: string): Promise<void> {
    walk.current.back = 0;
    show(line, line ? { ...choices, index: -1 } : NO_CHOICES);
    const offered = line.trim() === '' ? undefined : await choicesFor(line);
    if (offered) setChoices(offered);
  }

  async function complete(line: string, direction: number): Promise<void> {
    const isStepping = choices.lines[choices.index] === line;
    const offered = isStepping ? choices : await choicesFor(line);
    if (!offered || offered.lines.length === 0) return;
    const { lines } = offered;
    const shared = sharedStart(lines);
    if (!isStepping && (lines.length === 1 || shared.length > line.length)) return type(shared);
    const index = (Math.max(offered.index, direction < 0 ? 0 : -1) + direction + lines.length) % lines.length;
    show(lines[index], { ...offered, index });
  }

  function recall(line: string, direction: number): void {
    const { history } = model;
    const { current } = walk;
    if (current.back === 0) current.draft = line;
    current.back = Math.max(0, Math.min(history.length, current.back + direction));
    show(current.back === 0 ? current.draft : history[history.length - current.back]);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, shiftKey, ctrlKey } = event;
    const line = input.current!.value;
    if (event.isComposing) return;
    if (key === 'Enter') {
      if (line.trim()) void model.run(line.trim());
      void type('');
    } else if (key === 'ArrowUp' || key === 'ArrowDown') recall(line, key === 'ArrowUp' ? 1 : -1);
    // On an empty line Tab moves the focus as ever, so the keyboard is never trapped here.
    else if (key === 'Tab' && line !== '') void complete(line, shiftKey ? -1 : 1);
    else if (key === 'l' && ctrlKey) model.clear();
    else return;
    event.preventDefault();
  }

  const start = Math.max(0, ...[...choices.typed.matchAll(/[\s.]/g)].map(({ index }) => index + 1));
  const shown = choices.lines.slice(0, Math.max(MAX_SHOWN, choices.index + 1));
  return (
    <>
      <div ref={list} id="console-choices" class="console-choices" role="listbox" aria-label="Completions">
        {shown.map((line, index) => (
          <div
            key={line}
            id={`console-choice-${index}`}
            role="option"
            aria-selected={index === choices.index}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => void type(line)}
          >
            {line.slice(line.startsWith(choices.typed.slice(0, start)) ? start : start - 1)}
          </div>
        ))}
      </div>
      <label class="console-prompt">
        <input
          ref={input}
          role="combobox"
          aria-label="Console"
          aria-autocomplete="list"
          aria-controls="console-choices"
          aria-expanded={shown.length > 0}
          aria-activedescendant={choices.index < 0 ? undefined : `console-choice-${choices.index}`}
          placeholder="A path or a command. Tab completes, ↑ recalls"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          defaultValue={draft}
          onInput={(event) => void type(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
      </label>
    </>
  );
}

function sharedStart([first, ...others]: readonly string[]): string {
  let length = 0;
  while (length < first.length && others.every((line) => line[length] === first[length])) length++;
  return first.slice(0, length);
}
