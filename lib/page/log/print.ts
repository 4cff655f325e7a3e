// Turns a run back into a log's text, as `parse.ts` reads it.
import { type Fields, type Json, Line, type RequestId, TICKS_PER_MS } from './format.js';
import type { PageLog, Turn } from './types.js';

const ticks = (ms: number): number => Math.round(ms * TICKS_PER_MS);

/** `turns` may have gaps in their numbers. A request that began in a missing turn is taken to begin in the one before. */
export function printLog({ header, facts, assets, bytes }: PageLog, turns: readonly Turn[]): string {
  const lines: unknown[] = [header];
  for (const [name, text] of Object.entries(facts)) lines.push([Line.Fact, name, text]);
  for (const [name, measures] of assets) for (const measure of measures) lines.push([Line.Asset, name, ...measure]);
  for (const [id, pieces] of bytes) for (const piece of pieces) lines.push([Line.Bytes, id, piece]);

  const sources = new Map<string, number>();
  const lastFields = new Map<string, Fields>();
  /** By a turn's old number, its place in the new log. */
  const places: number[] = [];
  const renumbered = ([turn, ...rest]: RequestId): RequestId => [places[Math.min(turn, places.length - 1)], ...rest];

  function detailsOf(turn: Turn, place: number): unknown[] {
    const ago = (time: number): number => ticks(turn.time) - ticks(time);
    switch (turn.kind) {
      case Line.Frame:
        return [ago(turn.timestamp), ...(turn.lateTimer === undefined ? [] : [ago(turn.lateTimer)])];
      case Line.Timer:
        return [ago(turn.due)];
      case Line.Event: {
        const { type, target, fields } = turn;
        const before = lastFields.get(type) ?? {};
        lastFields.set(type, fields);
        const changes = Object.entries(fields).filter(([name, value]) => value !== before[name]);
        const gone = Object.keys(before).filter((name) => !Object.hasOwn(fields, name));
        const isRequest = typeof target === 'object' && 'request' in target;
        return [
          type,
          isRequest ? { request: renumbered(target.request) } : target,
          Object.fromEntries(changes),
          ...gone,
        ];
      }
      case Line.Answer: {
        const [began, kind, nth] = renumbered(turn.request);
        return [place - 1 - began, kind, nth, turn.stored, ...(turn.error ?? [])];
      }
      case Line.Unseen:
        return turn.script === undefined ? [] : [turn.script];
    }
  }

  turns.forEach((turn, place) => {
    while (places.length < turn.number) places.push(place - 1);
    const last = turns[place - 1] as Turn | undefined;
    if (last) {
      const ending: Json[] = [ticks(turn.time) - ticks(last.time), turn.draws - last.draws, last.check ?? 0];
      lines.push([turn.kind, ...ending, ...detailsOf(turn, place)]);
    }
    places.push(place);
    for (const { source, nth, value } of turn.reads) {
      if (!sources.has(source) && sources.set(source, sources.size)) lines.push([Line.Source, source]);
      lines.push([Line.Read, sources.get(source), nth, value]);
    }
    for (const error of turn.errors) lines.push([Line.Error, error]);
  });
  lines.push([Line.End]);
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}
