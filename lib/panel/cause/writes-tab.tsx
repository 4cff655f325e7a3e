import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Cause, Writes } from '../../inspector/types.js';
import { classes, countOf } from '../format.js';
import { refreshKeyOf, useQuery, useTabState } from '../hooks.js';
import type { Panel, ViewProps } from '../model.js';
import { Button, Empty, Field, Problem } from '../widgets/controls.js';
import { moveByKey, Rows, useKeepInSight, useRowWindow } from '../widgets/rows.js';
import { Change } from '../widgets/value.js';
import { CallLine, canRerun, reasonForNoLine, useCalls } from './calls.js';
import { Why } from './why.js';

/** The writes of the tick that made the frame shown. Listing them runs that tick again, so it waits for a pause. */
export function WritesTab(props: ViewProps): JSX.Element {
  if (props.status.mode === 'paused') return <WriteList {...props} />;
  return (
    <Empty title="Pause to list a tick's writes">
      <p>They are shown in order, each with its old and new value and the line that made it.</p>
    </Empty>
  );
}

function WriteList({ panel, status }: ViewProps): JSX.Element {
  const window = useRowWindow();
  const [typed, setTyped] = useTabState(panel, 'write filter', '');
  const [thoroughAt, setThoroughAt] = useState<number | undefined>(undefined);
  const [picked, setPicked] = useState<{ index: number; write?: Cause } | undefined>(undefined);
  const { soughtWrite } = panel;
  // A path that is still being typed may end in a dot.
  const path = (soughtWrite ? '' : typed.trim().replace(/\.$/, '')) || undefined;
  const sought = soughtWrite && { path: soughtWrite.path, later: soughtWrite.later };
  const args = { path, sought, thorough: thoroughAt === status.frame || undefined, from: window.from, to: window.to };
  const { data, error } = useQuery(
    (signal) => panel.inspector.writes(args, signal),
    [args],
    refreshKeyOf(status),
    false,
  );
  const { rows = [], from = 0, total = 0 } = data ?? {};
  const calls = useCalls(
    rows.flatMap(({ stack }) => stack ?? []),
    status,
    1,
  );

  useLayoutEffect(() => setPicked(undefined), [status.frame, status.revision, typed]);
  useLayoutEffect(() => {
    if (!soughtWrite || !data) return;
    panel.soughtWrite = undefined;
    if (typed === '') pick(data.soughtAt);
    else setTyped('');
    // Clearing the filter drops the selection, so the write is sought once more after that.
    if (typed !== '') panel.soughtWrite = soughtWrite;
  }, [data, typed]);
  // A row that the keys have moved to may not have been fetched yet.
  useLayoutEffect(() => {
    const write = picked && !picked.write && rows[picked.index - from];
    if (write) setPicked({ ...picked, write });
  }, [picked, data]);
  useKeepInSight(window, picked?.index);

  function pick(index: number | undefined): void {
    if (index === undefined) return;
    setPicked({ index });
    window.show(index, 'middle');
  }

  function close(): void {
    setPicked(undefined);
    panel.focus('[role=listbox]');
  }

  function onKeyDown(event: KeyboardEvent): void {
    pick(moveByKey(event, window, picked?.index ?? -1));
    if (event.key === 'Enter' && picked?.write) void showInState(panel, picked.write);
  }

  return (
    <div class="split">
      <div class="pane">
        <div class="bar">
          <Field label="Filter writes" placeholder="Filter by a path: player.pos" value={typed} onInput={setTyped} />
          <span class="dim" role="status">
            {data?.hasTick && `${data.total < data.size ? `${total} of ` : ''}${countOf(data.size, 'write')}`}
          </span>
          {data?.isPartial && !args.thorough && (
            <Button
              label="Find every line"
              hint="Watch all that this tick changes. Those objects stay slower until the game is started again"
              onClick={() => setThoroughAt(status.frame)}
            />
          )}
        </div>
        <Problem text={error} />
        {data?.caveat && <p class="caveat dim">{data.caveat}</p>}
        {data && total > 0 && !canRerun(status) && (
          <p class="caveat dim">These are the frame's changes, in no order. {reasonForNoLine(status)}</p>
        )}
        {!data && !error && <p class="caveat dim">Running the tick again…</p>}
        {data && total === 0 && <Empty title={emptyTitle(data)} />}
        <Rows
          {...{ window, total, from, onKeyDown }}
          role="listbox"
          label="Writes"
          class="writes"
          active={picked && `write-${picked.index}`}
        >
          {rows.map((write, at) => {
            const call = calls.get(write.stack!)?.at(0);
            return (
              <div
                key={from + at}
                id={`write-${from + at}`}
                class={classes('row difference', !write.before && 'added', !write.after && 'removed')}
                role="option"
                aria-selected={from + at === picked?.index}
                title={write.reason}
                onClick={() => setPicked({ index: from + at, write })}
                onDblClick={() => void showInState(panel, write)}
              >
                <span class="path" title={write.path}>
                  <bdi>{write.path}</bdi>
                </span>
                <Change {...write} short />
                {call ? <CallLine call={call} /> : <span class="call dim">{write.stack ? '…' : 'no line'}</span>}
              </div>
            );
          })}
        </Rows>
      </div>
      {picked?.write ? (
        <aside class="details" aria-label="Selected write" tabIndex={-1}>
          <Why
            panel={panel}
            status={status}
            cause={picked.write}
            action={(shown) => (
              <>
                <Button label="Show in State" onClick={() => void showInState(panel, shown)} />
                <Button label="Close" onClick={close} />
              </>
            )}
          />
        </aside>
      ) : (
        <aside class="details is-idle">
          <p>Select a write to see its line and its callers.</p>
        </aside>
      )}
    </div>
  );
}

function emptyTitle({ hasTick, size }: Writes): string {
  if (!hasTick) return 'The history starts at this frame, so it lacks the tick that made it';
  return size === 0 ? 'This tick changed nothing' : 'This tick changed nothing at that path';
}

async function showInState(panel: Panel, { path, frame, after }: Cause): Promise<void> {
  const at = after ? frame : frame - 1;
  await panel.seek(at);
  if (!(await panel.reveal(path, at)))
    return panel.say({ tone: 'info', text: `Frame ${at} has no ${path}.`, frame: at });
  panel.set({ tab: 'state' });
  panel.focus('[role=tree]');
}
