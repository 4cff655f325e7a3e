import type { ComponentChildren, JSX } from 'preact';
import type { RunOutcome, TriedFix } from '../../inspector/types.js';
import { BlindSpotList } from '../blind-spots.js';
import { countOf } from '../format.js';
import type { Panel } from '../model.js';
import { Button } from '../widgets/controls.js';
import { Value } from '../widgets/value.js';

interface Symptom {
  name: string;
  frameIn(run: RunOutcome): number | undefined;
}

/** The recorded run and the one that the present code made, side by side. */
export function FixOutcome(props: { panel: Panel; tried: TriedFix; condition: string }): JSX.Element {
  const { panel, tried, condition } = props;
  const { old, now, parting, stopped, unchecked } = tried;
  const symptoms: Symptom[] = [
    { name: 'An error', frameIn: ({ error }) => error?.frame },
    { name: 'A new NaN', frameIn: ({ nanAt }) => nanAt },
  ];
  const listed = symptoms.filter(({ frameIn }) => (frameIn(old) ?? frameIn(now)) !== undefined);
  if (condition) listed.push({ name: condition, frameIn: ({ holdsAt }) => holdsAt });
  const [tone, verdict] = verdictOn(tried, listed);
  const link = (frame: number): JSX.Element => (
    <button type="button" class="link" onClick={() => void panel.seek(frame)}>
      Frame {frame}
    </button>
  );
  const cell = (symptom: Symptom, run: RunOutcome): ComponentChildren => {
    const frame = symptom.frameIn(run);
    if (frame === undefined) return <span class="dim">{run.to < old.to ? `Not up to frame ${run.to}` : 'Never'}</span>;
    return [run === old ? link(frame) : `Frame ${frame}`, symptom === symptoms[0] && `: ${run.error!.text}`];
  };
  function openBranch(): void {
    panel.openBranch = tried.branch;
    panel.focus('.branch-actions .button');
  }

  return (
    <>
      <h2 class={tone}>{verdict}</h2>
      <table class="sides">
        <tr>
          <td />
          <th scope="col">Recorded</th>
          <th scope="col">Present code</th>
        </tr>
        {listed.map((symptom) => (
          <tr>
            <th scope="row">{symptom.name}</th>
            <td>{cell(symptom, old)}</td>
            <td>{cell(symptom, now)}</td>
          </tr>
        ))}
        <tr>
          <th scope="row">They part</th>
          <td colSpan={2}>
            {parting
              ? [link(parting.frame), `, in ${countOf(parting.total, 'value')}`]
              : `Nowhere up to frame ${now.to}`}
          </td>
        </tr>
        {parting?.rows.map(({ path, before, after }) => (
          <tr>
            <th scope="row" class="path">
              {path}
            </th>
            <td>
              <Value value={before} />
            </td>
            <td>
              <Value value={after} />
            </td>
          </tr>
        ))}
      </table>
      {stopped && (
        <p>
          The new run ended at frame {now.to}. {stopped}
        </p>
      )}
      {unchecked && <p>This state is not rewound, so the two runs may not have started alike:</p>}
      {unchecked && <BlindSpotList spots={unchecked} />}
      {panel.branch(tried.branch) && (
        <div class="actions">
          <Button
            label="Open the new run"
            hint="It is a branch: overlay it, compare it, or switch to it"
            onClick={openBranch}
          />
        </div>
      )}
    </>
  );
}

function verdictOn({ old, now, parting }: TriedFix, symptoms: readonly Symptom[]): [tone: string, text: string] {
  const found = (run: RunOutcome): Symptom[] => symptoms.filter(({ frameIn }) => frameIn(run) !== undefined);
  const [before, after] = [found(old), found(now)];
  if (after.some((symptom) => before.includes(symptom))) return ['bad', 'It still occurs'];
  if (after.length > 0) return ['bad', 'Something new goes wrong'];
  if (now.to < old.to) return ['', 'The new run ended early, so it proves nothing'];
  if (before.length > 0) return ['good', 'It no longer occurs'];
  return ['', parting ? `The runs part at frame ${parting.frame}` : 'The present code does the same'];
}
