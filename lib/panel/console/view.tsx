import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { SeriesKey } from '../../inspector/types.js';
import { classes } from '../format.js';
import { followEntity, showGraph } from '../graphs/graph-list.js';
import type { ViewProps } from '../model.js';
import { PROMPT } from './hotkey.js';
import { useModel } from './model.js';
import { Prompt } from './prompt.js';

export function ConsoleView({ panel, status }: ViewProps): JSX.Element {
  const model = useModel(panel);
  const { entries } = model;
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void (log.current!.scrollTop = 0), [entries, entries.at(-1)?.answer]);
  // The hotkey may open it while its tab is beyond the edge of a narrow panel.
  useLayoutEffect(
    () => panel.root.querySelector('[role=tab][aria-selected=true]')?.scrollIntoView({ block: 'nearest' }),
    [],
  );

  function graph(key: SeriesKey): void {
    if ('path' in key) void panel.attempt(() => followEntity(panel, key.path));
    showGraph(panel, key);
  }

  function onClick(event: MouseEvent): void {
    // A click that ends a selection is for copying.
    if (!(event.target as Element).closest('button') && !String(getSelection())) panel.focus(PROMPT);
  }

  return (
    <div class="pane console" onClick={onClick}>
      <div ref={log} class="console-log" role="log" aria-label="Console output" tabIndex={0}>
        <div>
          {entries.length === 0 && (
            <p class="console-welcome dim">
              Type a path to see its value, <code>PATH = VALUE</code> to change it, or <code>help</code> for the rest.
            </p>
          )}
          {entries.map(({ id, line, answer }) => (
            <div key={id} class={classes('console-entry', answer?.ok === false && 'failed', !answer && 'busy')}>
              {line !== undefined && <pre class="console-line">{line}</pre>}
              {answer && <pre class="console-answer">{answer.text}</pre>}
              {answer?.graph && (
                <button type="button" class="link" onClick={() => graph(answer.graph!)}>
                  Open in Graphs
                </button>
              )}
            </div>
          ))}
        </div>
      </div>
      {status.game && status.frame !== status.game.frame && status.mode !== 'live' && (
        <p class="console-note dim">
          You are looking at frame {status.frame}. The console works on the game itself; for this frame, write{' '}
          <code>PATH@{status.frame}</code>.
        </p>
      )}
      <Prompt model={model} />
    </div>
  );
}
