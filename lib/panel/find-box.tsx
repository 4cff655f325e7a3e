import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../base/errors.js';
import { ANY_NAN, findFrame } from './cause/find.js';
import { useTask } from './hooks.js';
import { isCancellation, type ViewProps } from './model.js';
import { Button, Field } from './widgets/controls.js';

const MAX_RECENT = 8;

export function FindBox({ panel, status }: ViewProps): JSX.Element {
  const [text, setText] = useState('');
  const [recent, setRecent] = useState<string[]>([]);
  const [isInvalid, setInvalid] = useState(false);
  const task = useTask<void>();
  const condition = text.trim();

  function refuse(error: unknown): void {
    if (isCancellation(error)) return;
    setInvalid(true);
    panel.say({ tone: 'error', text: messageOf(error) });
  }

  function find(direction: 1 | -1, asked = condition): void {
    if (!asked) return;
    setText(asked);
    const search = { condition: asked, direction, retry: (other: string): void => find(direction, other) };
    task.run(async (signal) => {
      try {
        await findFrame(panel, status, search, signal);
        panel.condition = asked;
        setRecent([...new Set([asked, ...recent])].slice(0, MAX_RECENT));
      } catch (error) {
        refuse(error);
      }
    });
  }

  function addBreakpoint(): void {
    panel.inspector.addBreakpoint({ condition }).then((text) => text && panel.say({ tone: 'info', text }), refuse);
  }

  function onInput(value: string): void {
    setText(value);
    setInvalid(false);
    task.cancel();
    if (panel.notice) panel.say(undefined);
  }

  return (
    <div class="find" role="search" aria-busy={task.busy}>
      <Field
        label="Find a frame"
        placeholder="Find a frame: player.hp <= 0"
        value={text}
        invalid={isInvalid}
        suggestions={[...new Set([...recent, ANY_NAN])]}
        onInput={onInput}
        onEnter={({ shiftKey }) => find(shiftKey ? -1 : 1)}
      >
        {task.busy && <Button icon="close" label="Cancel the search" class="busy" onClick={task.cancel} />}
        <Button icon="previous" label="Previous match" disabled={!condition} onClick={() => find(-1)} />
        <Button icon="next" label="Next match" disabled={!condition} onClick={() => find(1)} />
        {status.game?.readOnly === false && (
          <Button
            icon="breakpoint"
            label="Break when this becomes true"
            disabled={!condition}
            onClick={addBreakpoint}
          />
        )}
      </Field>
    </div>
  );
}
