import type { JSX } from 'preact';
import type { Cause, Status } from '../../inspector/types.js';
import { classes } from '../format.js';
import { useQuery } from '../hooks.js';
import { type Call, parseStack, traceToSource } from '../source.js';

/** In a page, tickback calls the game's timers and listeners. */
const OWN_SCRIPT = /\/tickback\.global\.js\b/;

/**
 * The first `depth` calls of each stack, followed to the source. A stack is absent while its source map is on its way,
 * since a bundle's line would pass for a line of the source.
 */
export function useCalls(stacks: readonly string[], status: Status, depth?: number): ReadonlyMap<string, Call[]> {
  const callsOf = (stack: string): Call[] => parseStack(stack).slice(0, depth);
  const distinct = [...new Set(stacks)];
  const trace = async (): Promise<Map<string, Call[]>> =>
    new Map(await Promise.all(distinct.map(async (stack) => [stack, await traceToSource(callsOf(stack))] as const)));
  // Source maps can be fetched only for a game that runs in this page.
  const hasMaps = status.moves === 'game';
  const { data } = useQuery(hasMaps ? trace : undefined, distinct, '', false);
  return hasMaps ? (data ?? new Map()) : new Map(distinct.map((stack) => [stack, callsOf(stack)]));
}

/** The line that made a write, with the lines around it and the calls that led there. */
export function SourceOfWrite({ status, cause }: { status: Status; cause: Cause }): JSX.Element {
  const { stack, reason } = cause;
  const calls = useCalls(stack ? [stack] : [], status).get(stack!);
  if (stack && !calls) return <p class="dim">Finding the source line…</p>;
  const [first, ...callers] = (calls ?? []) as [Call?, ...Call[]];
  if (!first) return <p class="dim">{reason ?? reasonForNoLine(status)}</p>;
  return (
    <>
      <CallLine call={first} />
      {first.excerpt && (
        <pre class="source">
          {first.excerpt.map(({ line, text }) => (
            <span class={classes(line === first.line && 'culprit')}>
              <i>{line}</i>
              <code>{text}</code>
            </span>
          ))}
        </pre>
      )}
      {callers
        .filter(({ file }) => !OWN_SCRIPT.test(file))
        .map((call) => (
          <CallLine call={call} />
        ))}
    </>
  );
}

export function CallLine({ call }: { call: Call }): JSX.Element {
  const file = call.file.replace(/[?#].*/, '').split(/[\\/]/);
  return (
    <span class="call" title={`${call.file}:${call.line}:${call.column}`}>
      {call.name && <span>{`${call.name} `}</span>}
      <span class="dim">
        {file.at(-1)}:{call.line}
        {call.lacksMap && ', in a built script whose source map cannot be read'}
      </span>
    </span>
  );
}

export function canRerun({ game }: Status): boolean {
  return game !== undefined && !game.readOnly && game.canReplay;
}

export function reasonForNoLine({ game }: Status): string {
  if (!game) return 'A file cannot be run again to find the line. Load it into the game first.';
  if (game.readOnly) return 'Finding the line runs the frame again, which a read-only inspector does not do.';
  return 'To find the line, wrap the update in rewind.loop() in place of calling record().';
}
