import type { JSX } from 'preact';
import type { Replayed, Span, TriedFix } from '../../inspector/types.js';
import { BlindSpotList } from '../blind-spots.js';
import { FixOutcome } from '../cause/tried-fix.js';
import { countOf } from '../format.js';
import { useHistoryState, useTabState, useTask } from '../hooks.js';
import type { Panel, ViewProps } from '../model.js';
import { Button, Empty, Field, FrameInput, Problem, Progress } from '../widgets/controls.js';
import { Value } from '../widgets/value.js';

type Result = Replayed | { tried: TriedFix; condition: string };

export function ReplayTab({ panel, status }: ViewProps): JSX.Element {
  const { inspector } = panel;
  const [given, setGiven] = useTabState<Partial<Span>>(inspector, 'replay range', {});
  const [result, setResult] = useHistoryState<Result>(panel, 'replay');
  const [typed, setTyped] = useTabState<string | undefined>(inspector, 'fix condition', undefined);
  const condition = (typed ?? panel.condition).trim();
  const task = useTask<void>();
  const span = { from: status.first, to: status.last, ...status.loop, ...given };

  if (!status.game?.canReplay) {
    return (
      <Empty title="There is no update to run again">
        <p>
          Wrap the game's update in <code>rewind.loop()</code>, in place of calling <code>record()</code>.
        </p>
      </Empty>
    );
  }

  function run(work: (range: { from?: number; to: number }, signal: AbortSignal) => Promise<Result>): void {
    setResult(undefined);
    task.run(async (signal) => {
      // A full history moves on at every tick, so its oldest frame is left for the game to fill in.
      const from = given.from ?? (span.from > status.first ? span.from : undefined);
      setResult(await work({ from, to: span.to }, signal));
    });
  }
  const replay = (): void => run((range, signal) => inspector.replay(range, signal));
  const tryFix = (): void =>
    run(async (range, signal) => {
      const tried = await inspector.tryFix({ ...range, condition: condition || undefined }, signal);
      return { tried, condition };
    });

  return (
    <div class="pane">
      <div class="bar">
        From
        <FrameInput label="Replay from frame" value={span.from} onCommit={(from) => setGiven({ ...given, from })} />
        to
        <FrameInput label="Replay to frame" value={span.to} onCommit={(to) => setGiven({ ...given, to })} />
        <Button kind="primary" label={task.busy ? 'Cancel' : 'Replay'} onClick={task.busy ? task.cancel : replay} />
        <Button label="Try a fix" hint="Run the range through the present code, and show both runs" onClick={tryFix} />
        <Field
          label="What went wrong"
          placeholder="What went wrong: player.pos.y > 512"
          value={typed ?? panel.condition}
          onInput={setTyped}
          onEnter={tryFix}
        />
        {task.busy && <Progress label="Replaying" share={status.game.replayProgress} />}
        {!task.busy && Object.keys(given).length > 0 && <Button label="Reset the range" onClick={() => setGiven({})} />}
      </div>
      <Problem text={task.error} />
      <div class="sheet" role="status">
        {result &&
          ('tried' in result ? <FixOutcome panel={panel} {...result} /> : <Outcome panel={panel} result={result} />)}
        {!result && (
          <>
            <p class="dim">
              A replay runs the update again on the recorded inputs, and compares each frame with the recording. Where
              they differ, something that steers the game is not being recorded.
            </p>
            <p class="dim">
              Once you have changed the code, Try a fix runs the same inputs without comparing. It shows where the two
              runs part, and whether an error, a NaN or your condition still occurs.
            </p>
          </>
        )}
      </div>
    </div>
  );
}

function Outcome({ panel, result }: { panel: Panel; result: Replayed }): JSX.Element {
  const { ok, frames, divergence, hint, error, unchecked } = result;
  if (ok && !unchecked) return <h2 class="good">{countOf(frames, 'frame')} replayed exactly</h2>;
  if (ok) {
    return (
      <>
        <h2>{countOf(frames, 'frame')} replayed, but not fully checked</h2>
        <p>What was recorded came out the same. This could not be compared:</p>
        <BlindSpotList spots={unchecked!} />
      </>
    );
  }
  async function show({ frame, path }: NonNullable<Replayed['divergence']>): Promise<void> {
    await panel.seek(frame);
    await panel.reveal(path, frame);
    panel.set({ tab: 'state' });
  }
  return (
    <>
      <h2 class="bad">
        {divergence
          ? `Diverged at frame ${divergence.frame}`
          : `The update threw after ${countOf(frames - 1, 'frame')}`}
      </h2>
      {divergence && (
        <dl>
          <dt>Path</dt>
          <dd>
            <button type="button" class="link" onClick={() => void show(divergence)}>
              {divergence.path}
            </button>
          </dd>
          <dt>Recorded</dt>
          <dd>
            <Value value={divergence.before} />
          </dd>
          <dt>Replayed</dt>
          <dd>
            <Value value={divergence.after} />
          </dd>
        </dl>
      )}
      {error !== undefined && error !== hint && <p class="bad">{error}</p>}
      {hint && <p>{hint}</p>}
      {unchecked && <p>This state is not rewound, and may be the cause:</p>}
      {unchecked && <BlindSpotList spots={unchecked} />}
      {divergence && <p class="advice">{panel.options.advise?.({ path: divergence.path })}</p>}
    </>
  );
}
