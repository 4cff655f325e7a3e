import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { GameEvent } from '../../inspector/types.js';
import { classes, countOf, formatTime } from '../format.js';
import { refreshKeyOf, useQuery, useTabState } from '../hooks.js';
import type { ViewProps } from '../model.js';
import { traceText } from '../source.js';
import { Button, Empty, Field, Problem, Reading } from '../widgets/controls.js';
import { moveByKey, Rows, useRowWindow } from '../widgets/rows.js';

const KINDS: Record<GameEvent['kind'], string> = { log: 'Logs', input: 'Inputs', edit: 'Edits', crash: 'Errors' };
const ALL_KINDS = Object.keys(KINDS) as GameEvent['kind'][];

/** Gives an event's detail. That of an error is a line of the running script, which is followed to its source first. */
function useSourceLines(rows: GameEvent[], hasMaps: boolean): (event: GameEvent) => string | undefined {
  const calls = [...new Set(rows.flatMap(({ kind, detail }) => (hasMaps && kind === 'crash' && detail) || []))];
  const { data: traced } = useQuery(
    async () => new Map(await Promise.all(calls.map(async (call) => [call, await traceText(call)] as const))),
    calls,
    '',
    false,
  );
  return ({ kind, detail }) =>
    kind === 'crash' && calls.includes(detail!) ? (traced?.get(detail!)?.trim() ?? 'Finding the source line…') : detail;
}

export function EventsTab({ panel, status }: ViewProps): JSX.Element {
  const window = useRowWindow();
  const [filter, setFilter] = useTabState(panel, 'event filter', '');
  const [kinds, setKinds] = useTabState(panel, 'event kinds', ALL_KINDS);
  /** The row that was clicked or moved to. Several can share a frame, so the frame shown does not tell. */
  const [picked, setPicked] = useState<{ index: number; isSought: boolean } | undefined>(undefined);
  const [isHovered, setHovered] = useState(false);
  const args = { filter, kinds, from: window.from, to: window.to };
  const { data, error } = useQuery(
    (signal) => panel.inspector.events(args, signal),
    [args],
    `${refreshKeyOf(status)} ${status.last}`,
    status.mode === 'live',
  );
  const { rows = [], from = 0, total = 0, past = 0 } = data ?? {};
  const detailOf = useSourceLines(rows, status.moves === 'game');
  const pickedRow = picked && (rows[picked.index - from] as GameEvent | undefined);
  const current = picked && (!picked.isSought || pickedRow?.frame === status.frame) ? picked.index : past - 1;

  // The list keeps up with the playhead, but not while it is being read.
  useLayoutEffect(() => void (isHovered || window.show(Math.max(0, current))), [current, total]);
  useLayoutEffect(() => {
    if (!pickedRow || picked.isSought) return;
    void panel
      .seek(pickedRow.frame)
      .then(() => setPicked((now) => (now === picked ? { ...now, isSought: true } : now)));
  }, [picked, pickedRow?.frame]);

  function onKeyDown(event: KeyboardEvent): void {
    const index = moveByKey(event, window, current);
    if (index !== undefined) setPicked({ index, isSought: false });
  }

  return (
    <div class="pane">
      <div class="bar">
        <Field label="Filter events" value={filter} onInput={setFilter} />
        {ALL_KINDS.map((kind) => (
          <Button
            label={KINDS[kind]}
            pressed={kinds.includes(kind)}
            onClick={() => setKinds(kinds.includes(kind) ? kinds.filter((other) => other !== kind) : [...kinds, kind])}
          />
        ))}
        <span class="dim wide-only">{countOf(total, 'event')}</span>
      </div>
      <Reading progress={data?.progress} />
      <Problem text={error} />
      {data?.progress === 1 && total === 0 && (
        <Empty title="No events">
          <p>
            Edits and changes of input appear here, and so does each <code>rewind.log(message, data)</code>.
          </p>
        </Empty>
      )}
      <div class="pane" onPointerEnter={() => setHovered(true)} onPointerLeave={() => setHovered(false)}>
        <Rows {...{ window, total, from, onKeyDown }} role="listbox" label="Events" active={`event-${current}`}>
          {rows.map(({ frame, kind, text }, at) => (
            <div
              key={from + at}
              id={`event-${from + at}`}
              class={classes('row event', kind, frame > status.frame && 'is-future')}
              role="option"
              aria-selected={from + at === current}
              title={`${text} ${detailOf(rows[at]) ?? ''}`}
              onClick={() => setPicked({ index: from + at, isSought: false })}
            >
              <span class="frame">{frame}</span>
              <span class="dim wide-only">{formatTime(frame, status.tickRate)}</span>
              <span class="kind">{kind === 'crash' ? 'error' : kind}</span>
              <span class="message">
                {text} <span class="preview">{detailOf(rows[at])}</span>
              </span>
            </div>
          ))}
        </Rows>
      </div>
    </div>
  );
}
