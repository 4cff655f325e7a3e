import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { MatchInfo } from '../../inspector/remote/protocol.js';
import { formatBytes, formatTime, percent } from '../format.js';
import { Empty, Field } from '../widgets/controls.js';

const SAMPLES = 40;
const STATES = { running: 'Running', paused: 'Paused', stopped: 'Not recording', off: 'Not recording', ended: 'Ended' };

export function linkTo(name: string): string {
  return `#${new URLSearchParams({ match: name })}`;
}

export function namedMatch(): string | undefined {
  return new URLSearchParams(location.hash.slice(1)).get('match') ?? undefined;
}

export function MatchList({ matches }: { matches: MatchInfo[] }): JSX.Element {
  const [filter, setFilter] = useState('');
  const columns = [...new Set(matches.flatMap(({ fields }) => fields.map(([name]) => name)))];
  const shown = matches.filter(({ name, fields }) =>
    [name, ...fields.map(([, text]) => text)].join(' ').toLowerCase().includes(filter.trim().toLowerCase()),
  );
  if (matches.length === 0)
    return (
      <Empty title="No matches yet">
        <p>
          Each appears here once the server calls <code>inspector.add(name, rewind)</code>.
        </p>
      </Empty>
    );
  return (
    <main class="matches">
      <div class="heading">
        <h1>{matches.length === 1 ? '1 match' : `${matches.length} matches`}</h1>
        <span class="dim">{formatBytes(matches.reduce((sum, { bytes }) => sum + bytes, 0))} of history</span>
        <Field label="Filter matches" value={filter} onInput={setFilter} />
      </div>
      <div class="sheet">
        <table aria-label="Matches">
          <thead>
            <tr>
              {['Match', 'State', 'Frame', 'Tick time', 'Memory', ...columns].map((title) => (
                <th scope="col">{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((match) => (
              <Row key={match.name} match={match} columns={columns} />
            ))}
          </tbody>
        </table>
      </div>
    </main>
  );
}

function Row({ match, columns }: { match: MatchInfo; columns: string[] }): JSX.Element {
  const { name, state, frame, tickRate, tickMs, bytes, maxBytes } = match;
  const fields = new Map(match.fields);
  const kept = useRef<number[]>([]);
  const samples = useMemo(
    () => (tickMs === undefined ? kept.current : (kept.current = [...kept.current.slice(1 - SAMPLES), tickMs])),
    [frame],
  );
  const highest = Math.max(...samples, Number.MIN_VALUE);
  return (
    <tr onClick={() => (location.hash = linkTo(name))}>
      <th scope="row">
        <a href={linkTo(name)}>{name}</a>
      </th>
      <td>
        <span class={`state is-${state}`}>{STATES[state]}</span>
      </td>
      <td class="figure">
        {Math.max(0, frame)} <span class="dim">{formatTime(frame, tickRate, 0)}</span>
      </td>
      <td class="figure">
        {tickMs === undefined ? '–' : `${tickMs.toFixed(2)} ms`}
        <svg class="trend" viewBox={`0 -1 ${SAMPLES * 2} 18`} aria-hidden="true">
          <polyline
            points={samples
              .map((ms, at) => `${((at * SAMPLES) / Math.max(1, samples.length - 1)) * 2},${16 - (ms / highest) * 16}`)
              .join(' ')}
          />
        </svg>
      </td>
      <td class="figure" title={`Of ${formatBytes(maxBytes)}`}>
        <span class="meter">
          <span style={{ width: percent(Math.min(1, bytes / maxBytes) || 0) }} />
        </span>
        {formatBytes(bytes)}
      </td>
      {columns.map((column) => (
        <td>{fields.get(column)}</td>
      ))}
    </tr>
  );
}
