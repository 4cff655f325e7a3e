// Turns a log's text into its run. The text may be anything, so every line is checked.
import { TickbackError } from '../../base/errors.js';
import { damaged } from '../../store/bytes.js';
import {
  type Fields,
  FrameCounter,
  type Header,
  type Json,
  Line,
  type LoggedError,
  NEW_CRASH_MS,
  type TargetName,
  TICKS_PER_MS,
} from './format.js';
import type { PageLog, Turn, TurnDetails } from './types.js';

/** About five hours of play with a mouse. */
export const MAX_TURNS = 4_000_000;
const MAX_FIELDS = 200;
const MAX_SIZE = 20_000;

class BadLine extends Error {}

export function parseLog(text: string): PageLog {
  const lines = text.split('\n');
  // The last line is empty, or cut short.
  const parser = new Parser(parseHeader(lines.length > 1 ? lines[0] : ''));
  let cut: string | undefined = 'The log is cut short, as when a tab is killed or a file is copied in part.';
  for (let index = 1; index < lines.length - 1 && parser.lastTurn === undefined; index++) {
    try {
      parser.take(list(JSON.parse(lines[index]) as Json));
    } catch (error) {
      if (!(error instanceof BadLine || error instanceof SyntaxError)) throw error;
      cut = `The log is damaged from line ${index + 1} on.`;
      break;
    }
  }
  return parser.finish(cut);
}

function parseHeader(line: string): Header {
  let header: Partial<Record<keyof Header, unknown>>;
  try {
    header = Object(JSON.parse(line)) as Header;
  } catch {
    throw damaged("the start of its page's log is missing");
  }
  const { version, address, userAgent, language, timeZone, width, height, pixelRatio, seed, time, dateOffset } = header;
  if (typeof version === 'number' && version > 1)
    throw new TickbackError(
      'NEWER_VERSION',
      `The page's log has the newer format ${version}. Update tickback to open it.`,
    );
  const isSize = (value: unknown): boolean => typeof value === 'number' && value >= 0 && value <= MAX_SIZE;
  // A server opens this address, so it must be a path, and name no host.
  const isPath = typeof address === 'string' && /^\/(?![/\\])[!-~]*$/.test(address);
  const hasTexts = [userAgent, language, timeZone].every((value) => typeof value === 'string');
  const hasNumbers = [width, height, pixelRatio].every(isSize) && [seed, time, dateOffset].every(Number.isFinite);
  if (version !== 1 || !isPath || !hasTexts || !hasNumbers) throw damaged("the start of its page's log is wrong");
  return { ...(header as Header), hasTouch: header.hasTouch === true, isInjected: header.isInjected === true };
}

class Parser {
  /** Set by the line that closes the log. */
  lastTurn: number | undefined;
  /** Every turn by its number, and the number of the turn that each one follows. */
  private readonly all: Turn[] = [];
  private readonly parents: number[] = [-1];
  private rewoundTo: number | undefined;
  private ticks: number;
  private draws = 0;
  private readonly sources: { name: string; last: Json }[] = [];
  private readonly lastFields = new Map<string, Fields>();
  private readonly facts: Record<string, string> = Object.create(null) as Record<string, string>;
  private readonly assets = new Map<string, Map<string, number>>();
  private readonly bytes = new Map<number, string[]>();

  constructor(private readonly header: Header) {
    this.ticks = header.time;
    this.add({ kind: Line.Unseen, script: undefined });
  }

  take([kind, ...rest]: readonly Json[]): void {
    const [first, second, third] = rest;
    const turn = this.all.at(-1)!;
    switch (kind) {
      case Line.Frame:
      case Line.Timer:
      case Line.Event:
      case Line.Answer:
      case Line.Unseen:
        if (this.all.length > MAX_TURNS)
          throw new TickbackError(
            'FILE_TOO_LARGE',
            `The page's log has more than ${MAX_TURNS} turns. Record a shorter run.`,
          );
        this.endTurn(rest);
        this.parents.push(this.rewoundTo ?? turn.number);
        return this.add(this.detailsOf(kind, rest.slice(3)));
      case Line.Read:
      case Line.ReadMore: {
        const source = this.sources[count(first)] ?? refuse();
        source.last =
          kind === Line.Read ? (third === undefined ? refuse() : third) : number(source.last) + number(third);
        return void turn.reads.push({ source: source.name, nth: count(second), value: source.last });
      }
      case Line.Source:
        return void this.sources.push({ name: string(first), last: null });
      case Line.Bytes:
        if (!this.bytes.has(count(first))) this.bytes.set(count(first), []);
        return void this.bytes.get(count(first))!.push(isBase64(string(second)) ? string(second) : refuse());
      case Line.Asset:
        return void this.assets.set(
          string(first),
          (this.assets.get(string(first)) ?? new Map<string, number>()).set(string(second), number(third)),
        );
      case Line.Error: {
        const { via, name, message, stack } = fields(first);
        const texts = {
          name: string(name),
          message: string(message),
          stack: stack === undefined ? stack : string(stack),
        };
        return void turn.errors.push({ ...texts, via: via === 'rejection' || via === 'console' ? via : 'throw' });
      }
      case Line.Rewind:
        return void (this.rewoundTo = this.turnNumber(first));
      case Line.Fact:
        return void (this.facts[string(first)] = string(second));
      case Line.End:
        if (rest.length > 0) this.endTurn(rest);
        return void (this.lastTurn = rest.length > 0 ? this.turnNumber(rest[3]) : turn.number);
      default:
        // A later release may add kinds of lines that start no turn.
        count(kind);
    }
  }

  finish(cut: string): PageLog {
    const { header, facts, assets, bytes } = this;
    const turns: Turn[] = [];
    for (let at = this.lastTurn ?? this.all.length - 1; at >= 0; at = this.parents[at]) turns.push(this.all[at]);
    const counter = new FrameCounter();
    for (const turn of turns.reverse()) turn.frame = counter.count(turn.kind, turn.time);
    const crash = crashIn(turns, ({ via }) => via !== 'console') ?? crashIn(turns, () => true);
    const stopped = facts.stopped && `The log stopped before the game did, since ${facts.stopped}.`;
    return {
      header,
      turns,
      frames: counter.frame,
      crash,
      facts,
      assets,
      bytes,
      cut: stopped || (this.lastTurn === undefined ? cut : undefined),
    };
  }

  /** A line that starts a turn also tells how the one before it ended. */
  private endTurn([ticks, draws, check]: readonly Json[]): void {
    this.ticks += number(ticks);
    this.draws += number(draws);
    this.all.at(-1)!.check = count(check);
  }

  private add(details: TurnDetails): void {
    const { all, draws } = this;
    const [time, followsRewind] = [this.ticks / TICKS_PER_MS, this.rewoundTo !== undefined];
    all.push({
      number: all.length,
      frame: 0,
      time,
      draws,
      check: undefined,
      reads: [],
      errors: [],
      followsRewind,
      ...details,
    });
    this.rewoundTo = undefined;
  }

  private detailsOf(kind: TurnDetails['kind'], details: readonly Json[]): TurnDetails {
    const [first, second, third, stored = null, ...error] = details;
    const before = (ticks: Json | undefined): number => (this.ticks - number(ticks)) / TICKS_PER_MS;
    switch (kind) {
      case Line.Frame:
        return { kind, timestamp: before(first), lateTimer: second === undefined ? second : before(second) };
      case Line.Timer:
        return { kind, due: before(first) };
      case Line.Event:
        return {
          kind,
          type: string(first),
          target: targetName(second),
          fields: this.fieldsOf(string(first), third, details.slice(3)),
        };
      case Line.Answer: {
        const request = [this.all.length - 1 - count(first), string(second), count(third)] as const;
        return { kind, request, stored, error: error.length > 0 ? [string(error[0]), string(error[1])] : undefined };
      }
      case Line.Unseen:
        return { kind, script: first === undefined ? first : string(first) };
    }
  }

  private fieldsOf(type: string, changes: Json, gone: readonly Json[]): Fields {
    const all = { ...this.lastFields.get(type), ...fields(changes) };
    for (const name of gone) delete all[string(name)];
    if (Object.keys(all).length > MAX_FIELDS) refuse();
    this.lastFields.set(type, all);
    return all;
  }

  private turnNumber(value: Json | undefined): number {
    return count(value) < this.all.length ? count(value) : refuse();
  }
}

function crashIn(turns: readonly Turn[], counts: (error: LoggedError) => boolean): PageLog['crash'] {
  let crash: PageLog['crash'];
  for (const turn of turns) {
    const error = turn.errors.find(counts);
    if (error && !(crash && turn.time - crash.turn.time < NEW_CRASH_MS)) crash = { ...error, frame: turn.frame, turn };
  }
  return crash;
}

function isBase64(text: string): boolean {
  return text.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(text);
}

function refuse(): never {
  throw new BadLine();
}

function number(value: Json | undefined): number {
  return typeof value === 'number' && Math.abs(value) < 2 ** 53 ? value : refuse();
}

function count(value: Json | undefined): number {
  return Number.isInteger(value) && number(value) >= 0 ? number(value) : refuse();
}

function string(value: Json | undefined): string {
  return typeof value === 'string' ? value : refuse();
}

function list(value: Json | undefined): readonly Json[] {
  return Array.isArray(value) ? (value as Json[]) : refuse();
}

function fields(value: Json | undefined): Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : refuse();
}

function targetName(value: Json | undefined): TargetName {
  if (value === 'window' || value === 'document') return value;
  if (Array.isArray(value)) return [string(value[0] as Json), ...(value as Json[]).slice(1).map(number)];
  const [turn, kind, nth] = list(fields(value).request);
  return { request: [count(turn), string(kind), count(nth)] };
}
