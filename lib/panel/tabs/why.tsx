import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Cause } from '../../inspector/types.js';
import { classes } from '../format.js';
import { useQuery } from '../hooks.js';
import type { ViewProps } from '../model.js';
import { type Call, parseStack, traceToSource } from '../source.js';
import { Change } from '../widgets/value.js';

const LINE_HEIGHT = 16;

export function Why({ panel, status, cause, anchor }: ViewProps & { cause: Cause; anchor: string }): JSX.Element {
  const { frame, path, stack } = cause;
  const calls = parseStack(stack ?? '');
  // Source maps can be fetched only for a game that runs in this page.
  const { data: traced = calls } = useQuery(
    status.moves === 'game' && stack ? (signal) => traceToSource(calls, signal) : undefined,
    [stack],
    '',
    false,
  );
  const [first, ...callers] = traced as [Call?, ...Call[]];
  const box = useRef<HTMLDivElement>(null);
  // In a low panel the answer would come out of sight, under the button that asked for it.
  useLayoutEffect(() => {
    const pane = box.current!.parentElement!;
    const { bottom } = (box.current!.querySelector('.culprit') ?? box.current!).getBoundingClientRect();
    pane.scrollTop += Math.max(0, bottom + LINE_HEIGHT - pane.getBoundingClientRect().bottom);
  }, [cause, first?.excerpt]);
  return (
    <div ref={box} class="why" role="group" aria-label="The last write">
      <p>
        <button type="button" class="link" onClick={() => void panel.seek(frame)}>
          Frame {frame}
        </button>
        {': '}
        {path !== anchor && <code>{path} </code>}
        <Change {...cause} />
      </p>
      {first ? <CallLine call={first} /> : <p class="dim">{cause.reason ?? reasonForNoLine(status)}</p>}
      {first?.excerpt && (
        <pre class="source">
          {first.excerpt.map(({ line, text }) => (
            <span class={classes(line === first.line && 'culprit')}>
              <i>{line}</i>
              <code>{text}</code>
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
  return 'To find the line, wrap the update in rewind.loop() in place of calling record().';
}
