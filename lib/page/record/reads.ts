import { type Json, Line } from '../log/format.js';
import type { TurnLog } from './types.js';
import { pack } from './values.js';

interface Source {
  readonly index: number;
  /** The turn of the last read, and how many reads came before it in that turn. */
  turn: number;
  nth: number;
  /** The last value, and its line. There is none after a rewind. */
  last?: { value: unknown; json: string | undefined };
}

/** Logs what the page reads from outside, such as a size or a gamepad. Only a value that differs from the last is stored. */
export class Reads {
  private readonly sources = new Map<string, Source>();

  constructor(private readonly recorder: TurnLog) {}

  /** `isFresh` stores an object also when it equals the last one, so that a replay gives the game a new one too. */
  read<T>(name: string, read: () => T, isFresh = false): T {
    const { recorder } = this;
    if (!recorder.touch()) {
      if (!recorder.debugger?.isRepeating()) return read();
      const known = recorder.debugger.reads.find(name, recorder.time) ?? this.sources.get(name)?.last;
      return known ? (known.value as T) : read();
    }
    const source = this.sourceNamed(name);
    source.nth = source.turn === recorder.turn ? source.nth + 1 : 0;
    source.turn = recorder.turn;
    const logged = recorder.player?.read(name, source.nth);
    const value = logged ? (logged.value as T) : read();
    if (!source.last || !Object.is(value, source.last.value)) this.store(source, value, isFresh);
    recorder.debugger?.reads.add(name, recorder.time, value);
    return value;
  }

  /** For an answer that depends on the question, such as a text's width. The last answer is of no use to a replay in place. */
  measure<T>(name: string, read: () => T): T {
    return this.recorder.debugger?.isRepeating() && !this.recorder.touch() ? read() : this.read(name, read);
  }

  forget(): void {
    for (const source of this.sources.values()) source.last = undefined;
  }

  private sourceNamed(name: string): Source {
    let source = this.sources.get(name);
    if (!source) {
      this.sources.set(name, (source = { index: this.sources.size, turn: -1, nth: 0 }));
      this.recorder.log.write([Line.Source, name]);
    }
    return source;
  }

  private store(source: Source, value: unknown, isFresh: boolean): void {
    const { index, nth, last } = source;
    const { log } = this.recorder;
    const packed: Json = pack(value, log);
    const json = typeof packed === 'object' ? JSON.stringify(packed) : undefined;
    source.last = { value, json };
    if (isCount(value) && isCount(last?.value)) log.write([Line.ReadMore, index, nth, value - last.value]);
    else if (isFresh || json === undefined || json !== last?.json) log.write([Line.Read, index, nth, packed]);
  }
}

function isCount(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) > 0 && (value as number) < 2 ** 48;
}
