import { A_STRING, checkArgument, type Rule } from '../base/check.js';
import { describe, TickbackError, warn } from '../base/errors.js';
import { copyInto, type CopyRules } from '../capture/copy.js';
import { BUILT_IN_PLOTS } from '../recording/query/read-notes.js';
import { defineField } from '../store/detach.js';
import type { Notes } from '../timeline/notes.js';
import { DebugShapes } from './debug-shapes.js';
import { Switches } from './switches.js';

const MAX_LOGS = 10_000;
const MAX_REMEMBERED_NAMES = 10_000;
const MAX_VECTOR_PARTS = 16;
const VECTOR_GETTERS = ['x', 'y', 'z', 'w'];
const PLOTTABLE: Rule = [
  (value) => ['number', 'boolean', 'string'].includes(typeof value) || (typeof value === 'object' && value !== null),
  'a number, a vector, a boolean or the name of a state',
];

/** Plots, logs and debug shapes. */
export class Annotations {
  readonly plots = new Switches('enablePlots');
  readonly shapes: DebugShapes;
  private readonly plotted = new Set<string>();
  private readonly noticed = new Set<string>();
  private readonly logRules: CopyRules;

  /** `target` gives the notes of the frame being made, or undefined while none is. */
  constructor(
    private readonly target: () => Notes | undefined,
    isNamed: CopyRules['keeps'],
    private readonly noticesPlots: boolean,
  ) {
    this.logRules = { what: "A log's data", keeps: isNamed, isInput: false };
    this.shapes = new DebugShapes(target, (key, message) => this.once(key, message));
  }

  plot(name: string, value: number | boolean | string | object): void {
    checkArgument("A plot's name", name, A_STRING);
    const notes = this.target();
    if (!notes || !this.plots.isOn(name)) return;
    if (typeof value !== 'number') checkArgument(`The value of the plot ${describe(name)}`, value, PLOTTABLE);
    if (BUILT_IN_PLOTS.includes(name))
      throw new TickbackError('NAME_TAKEN', `${name} is always plotted. Choose another name.`);
    if (this.noticesPlots)
      this.once(
        `first ${name}`,
        `${describe(name)} is being plotted. Switch it off with enablePlots(${describe(name)}, false).`,
      );
    if (this.plotted.has(name)) {
      this.once(
        `twice ${name}`,
        `${describe(name)} was plotted twice in one frame, and the last value is kept. To keep both, give each a scope: "${name}::before".`,
      );
    }
    this.plotted.add(name);
    const plots = (notes.plots ??= new Map<string, unknown>());
    plots.set(name, typeof value === 'object' ? vectorInto(plots.get(name), value) : value);
  }

  log(message: string, data?: unknown): void {
    checkArgument("A log's message", message, A_STRING);
    const notes = this.target();
    if (!notes) return;
    const logs = (notes.logs ??= []);
    if (logs.length < MAX_LOGS) logs.push({ message, data: this.copyOf(data) });
    else this.once('logs', `A frame keeps its first ${MAX_LOGS} logs. Log less, or use plot() for values.`);
  }

  /** Drops the plots and shapes that this frame did not repeat. Call it before the frame's last scan. */
  closeFrame(notes: Notes): void {
    this.shapes.closeFrame(notes);
    const { plots } = notes;
    if (plots && plots.size > this.plotted.size)
      for (const name of plots.keys()) if (!this.plotted.has(name)) plots.delete(name);
  }

  nextFrame(notes: Notes): void {
    notes.logs = notes.edits = undefined;
    if (this.plotted.size > 0) this.plotted.clear();
  }

  /** A log must never be what stops a game. */
  private copyOf(data: unknown): unknown {
    try {
      return data instanceof Error
        ? { name: data.name, message: data.message }
        : copyInto(undefined, data, this.logRules);
    } catch (error) {
      if (!(error instanceof TickbackError)) throw error;
      return error.message;
    }
  }

  private once(key: string, message: string): void {
    if (this.noticed.has(key) || this.noticed.size >= MAX_REMEMBERED_NAMES) return;
    this.noticed.add(key);
    warn(message);
  }
}

/** A vector's numbers: x, y, z and w where it has them, as engines keep those behind getters, or else its own. */
function vectorInto(old: unknown, vector: object): object {
  const source = vector as Record<string, unknown>;
  const isList = Array.isArray(vector) || ArrayBuffer.isView(vector);
  const named = isList ? [] : VECTOR_GETTERS.filter((key) => key in vector);
  const own = isList
    ? Array.from({ length: Math.min(Number(source.length), MAX_VECTOR_PARTS) }, (_, index) => String(index))
    : Object.keys(vector);
  const keys = (named.every((key) => own.includes(key)) ? own : named).slice(0, MAX_VECTOR_PARTS);
  const parts = keys.map((key) => [key, numberIn(source[key])] as const).filter(([, part]) => part !== undefined);
  const isSame =
    typeof old === 'object' &&
    Array.isArray(old) === isList &&
    Object.keys(old!).join() === parts.map(([key]) => key).join();
  const copy = isSame ? old! : isList ? [] : {};
  for (const [key, part] of parts) defineField(copy, key, part);
  return copy;
}

function numberIn(part: unknown): number | undefined {
  const value = typeof part === 'object' && part !== null ? (part as { valueOf?(): unknown }).valueOf?.() : part;
  return typeof value === 'number' ? value : undefined;
}
