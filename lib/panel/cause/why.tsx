import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Cause } from '../../inspector/types.js';
import { useTask } from '../hooks.js';
import type { Panel, ViewProps } from '../model.js';
import { Button, Problem, Progress } from '../widgets/controls.js';
import { Change } from '../widgets/value.js';
import { SourceOfWrite } from './calls.js';

const LINE_HEIGHT = 16;

interface WhyProps extends ViewProps {
  cause: Cause;
  /** The path that is already in sight, and so is not repeated. */
  path?: string;
  /** In place of the button that lists the tick's writes. */
  action?(shown: Cause): ComponentChildren;
}

/** A write and its line, with the way on to earlier ones. For a NaN, it starts at the first that was written. */
export function Why({ panel, status, cause, path, action }: WhyProps): JSX.Element {
  /** The writes that the user has gone on to from `cause`. */
  const [trail, setTrail] = useState<{ from: Cause; writes: Cause[] } | undefined>(undefined);
  const writes = trail?.from === cause ? trail.writes : cause.firstNaN ? [cause, cause.firstNaN] : [cause];
  const [shown, last] = [writes.at(-1)!, writes.at(-2)];
  const isFirstNaN = last?.firstNaN === shown;
  const task = useTask<string | undefined>(shown);
  const go = (to: Cause[]): void => setTrail({ from: cause, writes: to });

  const goBefore = (): void =>
    task.run(async (signal) => {
      const { anchor, frame, later } = shown;
      const before = await panel.inspector.writeBefore({ path: anchor, frame, later }, signal);
      if (before) go([...writes, before]);
      return before ? undefined : `The history has no earlier write to ${shown.path}.`;
    });

  const box = useRef<HTMLDivElement>(null);
  // In a low panel the answer would come out of sight, under the button that asked for it.
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => showCulprit(box.current));
    observer.observe(box.current!);
    return () => observer.disconnect();
  }, [shown]);

  return (
    <div ref={box} class="why" role="group" aria-label="The last write">
      <p role="status">
        {isFirstNaN && <strong class="bad">The first NaN. </strong>}
        <button type="button" class="link" onClick={() => void panel.seek(shown.frame)}>
          Frame {shown.frame}
        </button>
        {': '}
        {(isFirstNaN || shown.path !== path) && <code>{shown.path} </code>}
        <Change {...shown} />
      </p>
      <div class="actions">
        <Button label="Write before" hint={`Go on to the write before this one to ${shown.path}`} onClick={goBefore} />
        {shown.firstNaN && <Button label="First NaN" onClick={() => go([...writes, shown.firstNaN!])} />}
        {action ? (
          action(shown)
        ) : (
          <Button label="All writes" hint="List this tick's writes in order" onClick={() => listWrites(panel, shown)} />
        )}
        {last && (
          <Button
            label={isFirstNaN ? 'Where it spread' : 'Back'}
            hint={`Show the write to ${last.path} in frame ${last.frame}`}
            onClick={() => {
              go(writes.slice(0, -1));
              panel.focus('.why .button');
            }}
          />
        )}
      </div>
      {task.busy && <Progress label="Searching the history" share={status.whyProgress} />}
      <Problem text={task.error} />
      {shown.caveat && <p class="dim">{shown.caveat}</p>}
      {task.data && <p role="status">{task.data}</p>}
      <SourceOfWrite status={status} cause={shown} />
    </div>
  );
}

function showCulprit(box: HTMLElement | null): void {
  const pane = box?.parentElement;
  if (!pane) return;
  const { bottom } = (box.querySelector('.culprit') ?? box).getBoundingClientRect();
  pane.scrollTop += Math.max(0, bottom + LINE_HEIGHT - pane.getBoundingClientRect().bottom);
}

function listWrites(panel: Panel, write: Cause): void {
  void panel.seek(write.frame).then(() => {
    panel.soughtWrite = write;
    panel.set({ tab: 'writes' });
    panel.focus('[role=listbox]');
  });
}
