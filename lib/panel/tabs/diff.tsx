import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { clamp } from '../../inspector/ranges.js';
import type { Difference } from '../../inspector/types.js';
import { classes, countOf, nameOfBranch } from '../format.js';
import { useQuery, useTabState } from '../hooks.js';
import type { ViewProps } from '../model.js';
import { Button, Empty, FrameInput, Problem } from '../widgets/controls.js';
import { moveByKey, Rows, useRowWindow } from '../widgets/rows.js';
import { Change } from '../widgets/value.js';

export function DiffTab({ panel, status }: ViewProps): JSX.Element {
  const { inspector } = panel;
  const window = useRowWindow();
  const [pinned, setPinned] = useTabState<{ before?: number; after?: number }>(inspector, 'diff', {});
  const [current, setCurrent] = useState(-1);
  const after = pinned.after ?? status.frame;
  const other = panel.branch(panel.compared);
  const branch = other?.id;
  const before = pinned.before ?? (other ? clamp(after, other.from, other.to) : Math.max(status.first, after - 1));
  const { data, error } = useQuery(
    (signal) => inspector.diff({ branch, before, after, from: window.from, to: window.to }, signal),
    [pinned, branch, window.from, window.to],
    `${before} ${after} ${status.revision}`,
    status.mode === 'live',
  );
  const { rows = [], from = 0, total = 0 } = data ?? {};
  // Frames that were pinned for one comparison mean nothing in another.
  const [pinnedFor, setPinnedFor] = useTabState<number | undefined>(inspector, 'diff branch', undefined);
  useLayoutEffect(() => {
    if (pinnedFor !== branch) setPinned({});
    setPinnedFor(branch);
  }, [branch]);

  async function open(row: Difference): Promise<void> {
    const frame = row.after || other ? after : before;
    await panel.seek(frame);
    if (await panel.reveal(row.path, frame)) panel.set({ tab: 'state' });
  }

  function stopComparing(): void {
    panel.compared = undefined;
    panel.changed();
  }

  function onKeyDown(event: KeyboardEvent): void {
    setCurrent(moveByKey(event, window, current) ?? current);
    if (event.key === 'Enter' && rows[current - from]) void open(rows[current - from]);
  }

  const end = (name: 'before' | 'after', label: string, frame: number, follows: string): JSX.Element => (
    <span class="group">
      {label}
      <FrameInput
        label={`${label} frame`}
        value={frame}
        onCommit={(value) => setPinned({ ...pinned, [name]: value })}
      />
      <Button
        icon="follow"
        label={`Pin the ${name === 'before' ? 'first' : 'second'} frame`}
        hint={`Pin it to the frame shown. Unpinned, it is ${follows}`}
        pressed={pinned[name] !== undefined}
        onClick={() => setPinned({ ...pinned, [name]: pinned[name] === undefined ? status.frame : undefined })}
      />
    </span>
  );

  return (
    <div class="pane">
      <div class="bar">
        {other && (
          <Button
            kind="plain"
            icon="close"
            class="of-name"
            label={nameOfBranch(other)}
            hint="Stop comparing with this branch"
            pressed
            onClick={stopComparing}
          />
        )}
        {end('before', 'From', before, other ? "the branch's frame of the same number" : 'the frame before the second')}
        {end('after', 'To', after, 'the frame shown')}
        <span class="dim" role="status">
          {data && countOf(total, 'difference')}
        </span>
      </div>
      <Problem text={error} />
      {data?.total === 0 && (
        <Empty title="The two frames are the same">
          <p>Pin the first frame, then move the timeline to compare another with it.</p>
        </Empty>
      )}
      <Rows {...{ window, total, from, onKeyDown }} role="listbox" label="Differences" active={`difference-${current}`}>
        {rows.map((row, at) => (
          <div
            key={from + at}
            id={`difference-${from + at}`}
            class={classes('row difference', !row.before && 'added', !row.after && 'removed')}
            role="option"
            aria-selected={from + at === current}
            onClick={() => void open(row)}
          >
            <span class="path">{row.path}</span>
            <Change {...row} short />
          </div>
        ))}
      </Rows>
    </div>
  );
}
