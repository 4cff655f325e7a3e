import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { SeriesKey } from '../../inspector/types.js';
import { overlayFile, setOverlay } from '../files.js';
import { formatTime, nameOfBranch } from '../format.js';
import { useQuery, useSize, useTask } from '../hooks.js';
import type { Panel, ViewProps } from '../model.js';
import { Ruler } from '../timeline/ruler.js';
import { spanShown } from '../timeline/zoom.js';
import { Button, Empty, Field, FileButton, Problem, Reading } from '../widgets/controls.js';
import { addTyped, followed, followEntity, nameOf, removeGraph, showGraph } from './graph-list.js';
import { Legend, Plot } from './plot.js';
import { rangeOf, tracesOf } from './traces.js';
import { type GraphQuery, useGraphs } from './use-graphs.js';

const MAX_OFFERED_PLOTS = 6;
const UNITS: Readonly<Record<string, string>> = { frameTime: 'ms', updateTime: 'ms' };

export function GraphsTab({ panel, status }: ViewProps): JSX.Element {
  const { inspector, settings } = panel;
  const [scale, { width }] = useSize<HTMLDivElement>();
  const [hover, onHover] = useState<number | undefined>(undefined);
  const span = spanShown(panel.zoom, panel.extentOf(status));
  const series = settings.graphs.map((key) => followed(panel, key));
  const [fillsTo, setFillsTo] = useState<number | undefined>(undefined);
  const own = useGraphs({ inspector, series, fillsTo }, status, span, width);
  const overlay = overlayQuery(panel, series);
  const other = useGraphs(overlay && { ...overlay, fillsTo }, status, span, width);

  const graphs = settings.graphs.map((key, index) => {
    const traces = tracesOf(own.data, index);
    return { key, traces: [...traces, ...tracesOf(other.data, index, traces)] };
  });
  const range = settings.sharedScale ? rangeOf(graphs.flatMap(({ traces }) => traces)) : undefined;
  const frame = hover ?? status.frame;
  const unread = own.data?.unread ?? other.data?.unread;

  return (
    <div class="pane">
      <GraphBar panel={panel} status={status} />
      <Reading progress={Math.min(own.data?.progress ?? 1, other.data?.progress ?? 1)} />
      <Problem text={own.error ?? other.error} />
      {unread && (
        <div class="notice">
          <span role="status">
            The graphs of paths leave out {unread} frames that have no state, so a spike may be missing.
          </span>
          {status.game && !status.withoutState && (
            <Button label="Fill them in" hint="Runs those frames again" onClick={() => setFillsTo(status.last)} />
          )}
        </div>
      )}
      <div class="graphs">
        <div class="graph scale">
          <span class="graph-head">
            <span>
              <b>{frame}</b> <span class="dim">{formatTime(frame, status.tickRate)}</span>
            </span>
          </span>
          <div ref={scale} class="scale-ruler">
            <Ruler span={span} width={width} tickRate={status.tickRate} />
          </div>
        </div>
        {graphs.length === 0 && <Empty title="No graphs">Type a path above, or pick a value in the state.</Empty>}
        {graphs.map(({ key, traces }) => (
          <div key={JSON.stringify(key)} class="graph" role="group" aria-label={nameOf(key)}>
            <div class="graph-head">
              <Title panel={panel} series={key} />
              <Legend panel={panel} traces={traces} hover={hover} />
              {own.data?.progress === 1 && traces.length === 0 && <span class="dim">No frame has it</span>}
            </div>
            <Plot {...{ panel, status, traces, span, range, hover, onHover }} label={nameOf(key)} />
          </div>
        ))}
      </div>
    </div>
  );
}

/** A branch shares the history's ids. A file does not, so it is queried by plain paths. */
function overlayQuery(panel: Panel, series: SeriesKey[]): GraphQuery | undefined {
  const { overlay, inspector, settings } = panel;
  if (typeof overlay === 'object') return { inspector: overlay.inspector, series: settings.graphs, file: overlay.name };
  const branch = panel.branch(overlay);
  return branch && { inspector, series: branch.lastShared < 0 ? settings.graphs : series, branch: branch.id };
}

function Title({ panel, series }: { panel: Panel; series: SeriesKey }): JSX.Element {
  const name = nameOf(series);
  const anchor = nameOf(followed(panel, series));
  const isInList = 'path' in series && /\.\d/.test(name);
  function toggleFollow(): void {
    if (anchor === name) void panel.attempt(() => followEntity(panel, name));
    else panel.anchors.delete(name);
    panel.changed();
  }
  return (
    <h2>
      <span title={name}>
        {name} {'plot' in series && Object.hasOwn(UNITS, name) && <span class="dim">{UNITS[name]}</span>}
      </span>
      {isInList && (
        <Button
          icon="follow"
          label="Follow the entity"
          hint={
            anchor === name
              ? 'It shows whatever stands at this index'
              : `It follows ${anchor}, wherever that moves in its list`
          }
          pressed={anchor !== name}
          onClick={toggleFollow}
        />
      )}
      <Button icon="close" label={`Remove the graph of ${name}`} onClick={() => removeGraph(panel, series)} />
    </h2>
  );
}

function GraphBar({ panel, status }: ViewProps): JSX.Element {
  const { inspector, settings, overlay } = panel;
  const [text, setText] = useState('');
  const adding = useTask<void>(text);
  const { data } = useQuery((signal) => inspector.plotNames({}, signal), [], `${status.last}`, status.mode === 'live');
  const plots = data?.names ?? [];
  const offered = plots.filter((name) => !settings.graphs.some((key) => 'plot' in key && key.plot === name));
  const discarded = status.game?.branches.filter(({ kind }) => kind === 'future').at(-1);
  const branch = typeof overlay === 'object' || overlay === discarded?.id ? undefined : panel.branch(overlay);
  const overlaid = typeof overlay === 'object' ? overlay.name : branch && nameOfBranch(branch);
  const add = (): void => adding.run(() => addTyped(panel, text.trim(), plots).then(() => setText('')));
  return (
    <>
      <div class="bar">
        <Field
          icon="plus"
          label="Add a graph"
          placeholder="Graph a path or a plot"
          value={text}
          invalid={adding.error !== undefined}
          suggestions={offered}
          onInput={setText}
          onEnter={add}
        />
        <span class="offers wide-only">
          {offered.slice(0, MAX_OFFERED_PLOTS).map((plot) => (
            <Button
              key={plot}
              kind="plain"
              icon="plus"
              class="offer"
              label={plot}
              onClick={() => showGraph(panel, { plot })}
            />
          ))}
        </span>
        <Button
          label="One scale"
          hint="Scale all the graphs to one range"
          pressed={settings.sharedScale}
          onClick={() => panel.set({ sharedScale: !settings.sharedScale })}
        />
        {discarded && (
          <Button
            class={overlay === discarded.id ? undefined : 'wide-only'}
            label="Overlay the discarded run"
            pressed={overlay === discarded.id}
            onClick={() => setOverlay(panel, overlay === discarded.id ? undefined : discarded.id)}
          />
        )}
        {overlaid !== undefined ? (
          <Button
            kind="plain"
            icon="close"
            class="of-name"
            label={overlaid}
            hint="Remove the overlay"
            pressed
            onClick={() => setOverlay(panel, undefined)}
          />
        ) : (
          <FileButton label="Overlay a file" onFile={(file) => void overlayFile(panel, file)} />
        )}
      </div>
      <Problem text={adding.error} />
    </>
  );
}
