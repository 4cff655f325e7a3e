import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { nextTurn } from '../../base/scheduler.js';
import type { Inspector } from '../../inspector/inspector.js';
import type { Cause } from '../../inspector/types.js';
import { ANY_NAN, findFrame } from '../cause/find.js';
import { Why } from '../cause/why.js';
import { addGraph } from '../graphs/graph-list.js';
import { Sparkline } from '../graphs/sparkline.js';
import { refreshKeyOf, useQuery, useTask } from '../hooks.js';
import type { Selection, ViewProps } from '../model.js';
import { Button, Problem, Progress } from '../widgets/controls.js';
import { Editor, isEditable, Value } from '../widgets/value.js';
import { withProgress } from '../work.js';
import { EntityView } from './entity.js';

/** The selected value's history, and the buttons that act on it. */
export function Details({ panel, status }: ViewProps): JSX.Element {
  const { selected } = panel;
  if (selected)
    return (
      <aside class="details" aria-label="Selected value" tabIndex={-1}>
        <Selected key={selected.anchor} panel={panel} status={status} selected={selected} />
        <EntityView panel={panel} status={status} />
      </aside>
    );
  const findNaN = (): void =>
    void panel.attempt(() =>
      withProgress(panel, 'Looking for a NaN', (signal) =>
        findFrame(panel, status, { condition: ANY_NAN, direction: 1, isFromEnd: true }, signal),
      ),
    );
  return (
    <aside class="details is-idle">
      <p>Select a value to see its history, step through its changes, and find the line that wrote it.</p>
      <Button label="Find the first NaN" onClick={findNaN} />
    </aside>
  );
}

/** An entity's path changes as its list is reordered. Finding it takes a search, which a running game is spared. */
function useCurrentPath({ panel, status }: ViewProps, { path, anchor }: Selection): string {
  const moves = anchor.startsWith('#') && status.mode === 'paused';
  const ask = (signal: AbortSignal): ReturnType<Inspector['locate']> =>
    panel.inspector.locate({ path: anchor }, signal);
  return useQuery(moves ? ask : undefined, [], refreshKeyOf(status), false).data?.path ?? path;
}

function Selected({ panel, status, selected }: ViewProps & { selected: Selection }): JSX.Element {
  const { inspector } = panel;
  const { anchor } = selected;
  const path = useCurrentPath({ panel, status }, selected);
  const [isEditing, setEditing] = useState(false);
  const task = useTask<Cause | string | undefined>();
  const ask = (signal: AbortSignal): ReturnType<typeof inspector.tree> =>
    inspector.tree({ tops: [anchor], open: [], from: 0, to: 1 }, signal);
  const { data } = useQuery(ask, [], refreshKeyOf(status), status.mode === 'live');
  const row = data?.rows.at(0);

  const { explained } = panel;
  const cause = explained?.anchor === anchor ? explained.cause : typeof task.data === 'object' && task.data;
  const run: typeof task.run = (work) => {
    panel.explained = undefined;
    task.run(work);
  };

  const goToChange = (direction: 1 | -1): void =>
    run(async (signal) => {
      const found = await inspector.findChange({ path: anchor, direction }, signal);
      if (found) await panel.seek(found.frame);
      return found ? undefined : `It does not change ${direction > 0 ? 'after' : 'before'} frame ${status.frame}.`;
    });
  const askWhy = (): void =>
    run(async (signal) => {
      const cause = await inspector.why({ path: anchor }, signal);
      // `why` ends by running a frame again, which is slow, so the answer is drawn in a task of its own.
      await nextTurn();
      return cause ?? `Nothing has changed it since frame ${status.first}, where the history starts.`;
    });
  const breakpoint = status.game?.breakpoints.find((each) => each.path === anchor);
  const toggleBreakpoint = (): void =>
    void panel.attempt(() =>
      breakpoint
        ? inspector.removeBreakpoint({ id: breakpoint.id })
        : inspector.addBreakpoint({ path: anchor, label: path }),
    );

  return (
    <>
      <header>
        <h2>{path}</h2>
        {row?.value.id !== undefined && <span class="badge">#{row.value.id}</span>}
        {row?.tabular && (
          <Button icon="table" label="Show as a table" onClick={() => panel.set({ tab: 'table', table: path })} />
        )}
        {row && isEditable(panel, { ...row, path }) && (
          <Button icon="edit" label="Edit" onClick={() => setEditing(true)} />
        )}
        <Button icon="close" label="Deselect" onClick={() => panel.select(undefined)} />
      </header>
      <div class="current">
        {row && isEditing ? (
          <Editor panel={panel} slot={{ ...row, path }} onClose={() => setEditing(false)} />
        ) : (
          data && <Value value={row?.value} />
        )}
      </div>
      {row?.value.hint && <p class="advice dim">{row.value.hint}</p>}
      <div class="actions">
        <Button label="Why?" hint="Show the line that last wrote it" onClick={askWhy} />
        <span class="joined">
          <Button icon="previous" label="Previous change" onClick={() => goToChange(-1)} />
          <span aria-hidden="true">Change</span>
          <Button icon="next" label="Next change" onClick={() => goToChange(1)} />
        </span>
        <Button kind="plain" icon="graph" label="Graph" onClick={() => addGraph(panel, { path, anchor })} />
        {status.game?.readOnly === false && (
          <Button
            kind="plain"
            icon="breakpoint"
            label="Break"
            hint="Pause the game when it changes"
            pressed={breakpoint !== undefined}
            onClick={toggleBreakpoint}
          />
        )}
      </div>
      {task.busy && (
        <div class="waiting">
          <Progress label="Searching the history" share={status.whyProgress} />
          <Button label="Cancel" onClick={task.cancel} />
        </div>
      )}
      <Problem text={task.error} />
      {typeof task.data === 'string' && <p role="status">{task.data}</p>}
      {cause && <Why panel={panel} status={status} cause={cause} path={path} />}
      <Sparkline panel={panel} status={status} path={anchor} />
    </>
  );
}
