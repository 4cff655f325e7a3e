// A page's log as text, so that its owner can see all that it holds before passing it on.
import { type Fields, type Json, Line, type TargetName } from './format.js';
import type { PageLog, Turn } from './types.js';

const MAX_VALUE_LENGTH = 400;

export interface LogSummary {
  address: string;
  title: string | null;
  build: string | null;
  label: string | null;
  userAgent: string;
  width: number;
  height: number;
  pixelRatio: number;
  frames: number;
  seconds: number;
  crash: { frame: number; name: string; message: string; stack?: string } | null;
  assets: string[];
  /** Why the log ends before the run did. */
  cut: string | null;
}

export function summaryOf({ header, turns, frames, crash, facts, assets, cut }: PageLog): LogSummary {
  const { address, userAgent, width, height, pixelRatio } = header;
  const { title = null, build = null, label = null } = facts;
  return {
    ...{ address, title, build, label, userAgent, width, height, pixelRatio, frames },
    seconds: (turns.at(-1)!.time - turns[0].time) / 1000,
    crash: crash ? { frame: crash.frame, name: crash.name, message: crash.message, stack: crash.stack } : null,
    assets: [...assets.keys()],
    cut: cut ?? null,
  };
}

/** Leaves out the animation frames and timers that have nothing but their time. */
export function* logLines(log: PageLog, from: number, to: number): Generator<string> {
  let shownFrame = -1;
  for (const turn of log.turns) {
    const lines = turn.frame < from || turn.frame > to ? [] : linesOf(turn, log);
    if (lines.length === 0) continue;
    if (turn.frame !== shownFrame)
      yield* ['', `frame ${turn.frame} (${((turn.time - log.turns[0].time) / 1000).toFixed(3)} s)`];
    shownFrame = turn.frame;
    for (const line of lines) yield `  ${line}`;
  }
}

function linesOf(turn: Turn, log: PageLog): string[] {
  const reads = turn.reads.filter(({ source }) => source !== 'time' && source !== 'audio time');
  const cause = causeOf(turn, log);
  return [
    ...(turn.followsRewind ? ['the game was rewound to here'] : []),
    ...(cause ? [cause] : []),
    ...reads.map(({ source, value }) => `read ${source}: ${shown(value)}`),
    ...turn.errors.map(({ name, message }) => `threw ${name}: ${message}`),
  ];
}

function causeOf(turn: Turn, { bytes }: PageLog): string | undefined {
  if (turn.kind === Line.Unseen) return turn.script && `ran ${turn.script}`;
  if (turn.kind === Line.Event) return `${turn.type} on ${nameOf(turn.target)}${detailsOf(turn.fields)}`;
  if (turn.kind !== Line.Answer) return undefined;
  const { status, body } = Object(turn.stored) as Fields;
  const content = bytes.get(body as number);
  const outcome = turn.error?.join(': ') ?? [status ?? 'done', content && shown(atob(content[0]))].join(' ').trim();
  return `${turn.request[1]}: ${outcome}`;
}

function detailsOf({ code, clientX, clientY, deltaY, data, field, changedTouches }: Fields): string {
  const position = clientX === undefined ? undefined : [clientX, clientY!];
  const detail = (field as Fields | undefined)?.value ?? code ?? data ?? deltaY ?? position ?? changedTouches;
  return detail === undefined ? '' : `: ${shown(detail)}`;
}

function nameOf(target: TargetName): string {
  if (typeof target === 'string') return target;
  if ('request' in target) return target.request[1];
  const [id, ...steps] = target;
  return [id ? `#${id}` : 'document', ...steps].join(' > ');
}

function shown(value: Json): string {
  const text = JSON.stringify(value);
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;
}
