import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useSize } from '../hooks.js';
import type { ViewProps } from '../model.js';
import { spanShown } from '../timeline/zoom.js';
import { Reading } from '../widgets/controls.js';
import { Legend, Plot } from './plot.js';
import { tracesOf } from './traces.js';
import { useGraphs } from './use-graphs.js';

/** More lines than a vector has are a tangle at this size. */
const MAX_TRACES = 4;

/** The history of the selected value. */
export function Sparkline({ panel, status, path }: ViewProps & { path: string }): JSX.Element {
  const [box, { width }] = useSize<HTMLDivElement>();
  const [hover, onHover] = useState<number | undefined>(undefined);
  const span = spanShown(panel.zoom, panel.extentOf(status));
  const { data } = useGraphs({ inspector: panel.inspector, series: [{ path }] }, status, span, width);
  const traces = tracesOf(data, 0).slice(0, MAX_TRACES);
  return (
    <div ref={box} class="sparkline">
      <Reading progress={data?.progress} />
      {traces.length > 0 && <Plot {...{ panel, status, traces, span, hover, onHover }} label="the selected value" />}
      {traces.length > 0 && data?.unread && <span class="dim">{data.unread} frames without state are left out</span>}
      {(traces.length > 1 || hover !== undefined) && <Legend panel={panel} traces={traces} hover={hover} />}
    </div>
  );
}
