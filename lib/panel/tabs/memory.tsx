import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { describeCost } from '../cost.js';
import { countOf, formatBytes, formatTime, percent } from '../format.js';
import { useQuery } from '../hooks.js';
import type { ViewProps } from '../model.js';
import { Button, Problem } from '../widgets/controls.js';

const MAX_PATHS = 50;

export function MemoryTab({ panel, status }: ViewProps): JSX.Element {
  const { bytes, first, last, tickRate, game } = status;
  const [round, setRound] = useState(0);
  const { data, error } = useQuery((signal) => panel.inspector.costs({}, signal), [round], `${status.revision}`, false);
  const total = data?.reduce((sum, cost) => sum + cost.bytes, 0) ?? 0;
  const frames = last - first + 1;
  return (
    <div class="pane">
      <div class="bar">
        <span class="spacer">
          <b>{formatBytes(bytes)}</b>
          {game && ` of ${formatBytes(game.maxBytes)}`}{' '}
          <span class="dim">
            holds {countOf(frames, 'frame')} ({formatTime(frames, tickRate, 0)}), at{' '}
            {formatBytes(Math.round(bytes / frames))} a frame
          </span>
        </span>
        {game && <Button label="Measure again" onClick={() => setRound(round + 1)} />}
      </div>
      {game && <p class="bar dim">{describeCost(game.cost)}</p>}
      <Problem text={error} />
      {!data && !error && <p class="empty busy">Measuring</p>}
      <ul class="rows costs" aria-label="Memory by path" tabIndex={0}>
        {data?.slice(0, MAX_PATHS).map((cost) => (
          <li class="row">
            <span class="path" title={cost.path}>
              {cost.path}
            </span>
            <span class="amount">{formatBytes(cost.bytes)}</span>
            <span class="amount dim">{((cost.bytes / total) * 100).toFixed(1)}%</span>
            <span class="meter">
              <span style={{ width: percent(cost.bytes / data[0].bytes) }} />
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
