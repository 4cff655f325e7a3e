import type { JSX } from 'preact';
import type { Cause } from '../../inspector/index.js';
import { classes } from '../format.js';
import { useQuery } from '../hooks.js';
import type { ViewProps } from '../model.js';
import { type Call, parseStack, traceToSource } from '../source.js';
import { Change } from '../widgets/value.js';

export function Why({ panel, status, cause, anchor }: ViewProps & { cause: Cause; anchor: string }): JSX.Element {
  const { frame, path, stack } = cause;
  const calls = parseStack(stack ?? '');
  // Only a game in this page has its scripts here.
  const { data: traced = calls } = useQuery(
    status.moves === 'game' && stack ? (signal) => traceToSource(calls, signal) : undefined,
    [stack],
    '',
    false,
  );
  const [first, ...callers] = traced as [Call?, ...Call[]];
  return (
    <div class="why" role="group" aria-label="The last write">
      <p>
        <button type="button" class="link" onClick={() => void panel.seek(frame)}>
          Frame {frame}
        </button>
        {': '}
        {path !== anchor && <code>{path} </code>}
        <Change {...cause} />
      </p>
      {first ? <CallLine call={first} /> : <p class="dim">{reasonForNoLine(status)}</p>}
      {first?.excerpt && (
        <pre class="source">
          {first.excerpt.map(({ line, text }) => (
            <span class={classes(line === first.line && 'culprit')}>
              <i>{line}</i>
              {text}
            </span>
          ))}
        </pre>
      )}
      {callers.map((call) => (
        <CallLine call={call} />
      ))}
    </div>
  );
}

function CallLine({ call }: { call: Call }): JSX.Element {
  return (
    <p class="call" title={`${call.file}:${call.line}:${call.column}`}>
      {call.name && `${call.name} `}
      <span class="dim">
        {call.file
          .replace(/[?#].*/, '')
          .split(/[\\/]/)
          .at(-1)}
        :{call.line}
      </span>
    </p>
  );
}

function reasonForNoLine({ game }: ViewProps['status']): string {
  if (!game) return 'A file cannot be run again to find the line. Load it into the game first.';
  if (game.readOnly) return 'Finding the line runs the frame again, which a read-only inspector does not do.';
  if (!game.canReplay) return 'To find the line, wrap the update in rewind.loop() in place of calling record().';
  return 'No line can be named: it was written outside the update, or into a typed array.';
}
