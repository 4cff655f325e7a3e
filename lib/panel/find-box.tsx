import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../base/errors.js';
import { useTask } from './hooks.js';
import { isCancellation, type ViewProps } from './model.js';
import { Button, Field } from './widgets/controls.js';

const ANY_NAN = 'any number became NaN';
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

  async function search(direction: 1 | -1, signal: AbortSignal): Promise<void> {
    const { inspector } = panel;
    const atEnd = direction > 0 && status.frame >= status.last;
    const found =
      (atEnd ? null : await inspector.find({ condition, direction, frame: status.frame }, signal)) ??
      (await inspector.find({ condition, direction }, signal));
    setRecent([...new Set([condition, ...recent])].slice(0, MAX_RECENT));
    if (!found)
      return panel.say({ tone: 'info', text: `No frame from ${status.first} to ${status.last} has ${condition}.` });
    await panel.seek(found.frame);
    if (found.path) await panel.reveal(found.path, found.frame);
    const where = found.path && !condition.startsWith(found.path) ? `, at ${found.path}` : '';
    panel.say({ tone: 'info', frame: found.frame, text: `Frame ${found.frame}: ${condition}${where}` });
  }

  function find(direction: 1 | -1): void {
    if (condition) task.run((signal) => search(direction, signal).catch(refuse));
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
            onClick={() => void panel.inspector.addBreakpoint({ condition }).catch(refuse)}
          />
        )}
      </Field>
    </div>
  );
}
