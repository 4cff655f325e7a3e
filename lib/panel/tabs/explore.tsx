import type { JSX } from 'preact';
import { messageOf } from '../../base/errors.js';
import type { Exploration, FailingRun } from '../../inspector/types.js';
import { countOf } from '../format.js';
import { useTabState } from '../hooks.js';
import { isCancellation, type Panel, type ViewProps } from '../model.js';
import { switchTo } from '../timeline/branch-actions.js';
import { Button, Empty, Field, Problem } from '../widgets/controls.js';
import { withProgress } from '../work.js';

export function ExploreTab({ panel, status }: ViewProps): JSX.Element {
  const { inspector } = panel;
  const [until, setUntil] = useTabState(inspector, 'explore until', '');
  const [spread, setSpread] = useTabState(inspector, 'explore spread', '');
  const [error, setError] = useTabState<string | undefined>(inspector, 'explore error', undefined);
  const { canReplay, exploration } = status.game!;
  const isBusy = exploration?.isRunning === true;

  if (!canReplay) {
    return (
      <Empty title="There is no update to run">
        <p>
          Wrap the game's update in <code>rewind.loop()</code>, in place of calling <code>record()</code>.
        </p>
      </Empty>
    );
  }

  /** The work goes on in any tab, so its progress and Cancel are at the foot of the panel. */
  function start(method: 'explore' | 'shrink', branch?: number): void {
    const args = { until: until.trim(), spread: spread.match(/[^\s,]+/g) ?? [], branch };
    setError(undefined);
    withProgress(panel, method === 'explore' ? 'Exploring' : 'Shrinking', async (signal, onProgress) => {
      const watching = inspector.status$.subscribe(
        ({ game }) => game?.exploration?.isRunning && onProgress(game.exploration.progress),
      );
      await inspector[method](args, signal).finally(() => watching.unsubscribe());
    }).catch((cause: unknown) => isCancellation(cause) || setError(messageOf(cause)));
  }

  return (
    <div class="pane">
      <div class="bar">
        <Button kind="primary" label="Explore from here" disabled={isBusy} onClick={() => start('explore')} />
        <Button
          label="Shrink"
          hint="Shrink the history's own failure"
          disabled={isBusy}
          onClick={() => start('shrink')}
        />
        <Field
          label="Until"
          placeholder="Until, such as player.pos.y > 600"
          value={until}
          onInput={setUntil}
          onEnter={() => isBusy || start('explore')}
        />
        <Field label="Spread" placeholder="Spread, such as player.pos" value={spread} onInput={setSpread} />
      </div>
      <Problem text={error} />
      <div class="sheet exploration">
        {exploration && !error && <Summary {...exploration} />}
        {exploration?.runs.map((run) => (
          <Run key={run.branch} panel={panel} run={run} isBusy={isBusy} onShrink={() => start('shrink', run.branch)} />
        ))}
        {!exploration && (
          <p class="dim">
            Exploring plays on from this frame on keys like yours, and looks for a throw, a NaN or your condition.
            Shrinking cuts a failure down to the fewest frames and presses. Each result is a branch, and the game stays
            as it is.
          </p>
        )}
      </div>
    </div>
  );
}

function Summary({ isRunning, seconds, runs, covered, shrinking }: Exploration): JSX.Element | null {
  if (isRunning && shrinking)
    return (
      <h2>
        Shrinking {countOf(shrinking.framesBefore, 'frame')}: {shrinking.frames.toLocaleString('en')} so far
      </h2>
    );
  if (!covered) return isRunning ? <h2>Reading the inputs</h2> : null;
  const { ticks, states, controls, spread, unanswered } = covered;
  const found = runs.length > 0 ? countOf(runs.length, 'failure') : 'No failure';
  return (
    <>
      <h2 aria-live={isRunning ? 'off' : 'polite'}>
        {found} {isRunning && 'so far, '}in {seconds.toFixed(0)} s, {countOf(ticks, 'tick')} and{' '}
        {countOf(states, 'state')}
      </h2>
      <dl class="covered">
        <dt>Inputs</dt>
        <dd>{controls.join(', ')}</dd>
        <dt>Spread</dt>
        <dd>{spread.join(', ') || 'nothing, so it plays at random'}</dd>
      </dl>
      {unanswered && <p>The history has no example of {unanswered}, so play stops where the game asks for it.</p>}
    </>
  );
}

interface RunProps {
  panel: Panel;
  run: FailingRun;
  isBusy: boolean;
  onShrink(): void;
}

function Run({ panel, run, isBusy, onShrink }: RunProps): JSX.Element {
  const { message, from, to, shrunk } = run;
  const branch = panel.branch(run.branch);
  return (
    <section class="failing-run" aria-label={message}>
      <strong class="bad">{message}</strong>
      <div class="actions">
        <span class="dim">
          {countOf(to - from, 'frame')} after frame {from}
          {shrunk && `, shrunk from ${shrunk.framesBefore.toLocaleString('en')}`}
          {shrunk?.isComplete === false && ' in the time given'}
          {!branch && '. Its branch is gone'}
        </span>
        {branch && (
          <Button
            label="Go to it"
            hint="Make it the history. The present one becomes a branch"
            onClick={() => switchTo(panel, branch)}
          />
        )}
        {branch && !shrunk?.isComplete && <Button label="Shrink it" disabled={isBusy} onClick={onShrink} />}
      </div>
      {shrunk && (
        <ol aria-label="Steps">
          {shrunk.steps.map((step) => (
            <li>{step}</li>
          ))}
        </ol>
      )}
    </section>
  );
}
