import { A_FUNCTION, checkOptions } from '../../base/check.js';
import { TickbackError } from '../../base/errors.js';
import { formatPath, parsePath, type Path, type Segment } from '../../base/path.js';
import { LiveState } from '../../edit/live-state.js';
import type { Inspector } from '../../inspector/inspector.js';
import type { Slot } from '../../inspector/types.js';
import type { Rewind } from '../../rewind/api.js';

/** Each is keyed by a path, in which `*` stands for any member. */
export interface EditorOptions {
  /** How the rows of a table are made and removed. `row` is an index, or the key in a Map or an object. */
  entities?: Readonly<Record<string, { create?(): unknown; remove?(row: number | string): unknown }>>;
  /** Names for the numbers in a field: a list, or a TypeScript enum. They are shown, and can be typed in. */
  enums?: Readonly<Record<string, readonly string[] | Readonly<Record<string, string | number>>>>;
  /** A line about a field, shown with its value. */
  hints?: Readonly<Record<string, string>>;
}

type Maker = NonNullable<EditorOptions['entities']>[string];
type Names = NonNullable<EditorOptions['enums']>[string];

/** Looks up a path in a record of patterns. The first pattern that fits wins. */
class ByPattern<T> {
  private readonly entries: [Path, T][];

  constructor(record: Readonly<Record<string, T>> = {}) {
    this.entries = Object.entries(record).map(([pattern, value]) => [parsePath(pattern), value]);
  }

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  get(path: Path): T | undefined {
    const fits = (segment: Segment, at: number): boolean =>
      segment.type === 'all' || String(keyOf(segment)) === String(keyOf(path[at]));
    return this.entries.find(([pattern]) => pattern.length === path.length && pattern.every(fits))?.[1];
  }
}

/** Adds to an inspector's tree and tables what only the game knows. */
export class TableEditor {
  private readonly makers: ByPattern<Maker>;
  private readonly enums: ByPattern<Map<string, number>>;
  private readonly hints: ByPattern<string>;

  constructor({ entities = {}, enums = {}, hints }: EditorOptions) {
    for (const [path, maker] of Object.entries(entities))
      checkOptions(`entities["${path}"]`, maker, { create: A_FUNCTION, remove: A_FUNCTION });
    this.makers = new ByPattern(entities);
    this.enums = new ByPattern(
      Object.fromEntries(Object.entries(enums).map(([path, names]) => [path, valuesOf(names)])),
    );
    this.hints = new ByPattern(hints);
  }

  extend(inspector: Inspector, rewind: Rewind): Inspector {
    const state = new LiveState(rewind);
    /** `#42.hp` as a path from its root in the match as it is now, which is what an edit changes. */
    const rooted = async (path: string): Promise<Path> => {
      const found = path.startsWith('#') ? await inspector.locate({ path, frame: rewind.frame }) : null;
      return parsePath(found?.path ?? path);
    };
    const change = (description: string, action: () => unknown): null => {
      state.describing(description, () => state.change(action));
      return null;
    };
    return {
      ...inspector,
      tree: async (args, signal) => {
        const tree = await inspector.tree(args, signal);
        return { ...tree, rows: tree.rows.map((row) => this.explain(row)) };
      },
      table: async (args, signal) => {
        const table = await inspector.table(args, signal);
        const rows = table.rows.map((row) => ({ ...row, cells: row.cells.map((cell) => cell && this.explain(cell)) }));
        return { ...table, rows, resizable: table.resizable || this.makers.get(parsePath(args.path)) !== undefined };
      },
      set: async ({ path, text }, signal) => {
        const value = this.enums.isEmpty ? undefined : this.enums.get(await rooted(path))?.get(text.trim());
        return inspector.set({ path, text: value === undefined ? text : String(value) }, signal);
      },
      insertRow: async (args, signal) => {
        const maker = this.makers.get(await rooted(args.path));
        if (!maker?.create) return inspector.insertRow(args, signal);
        if (!args.text?.trim() && !args.key) return change(`A row is added to ${args.path}`, () => maker.create!());
        const message = `The game makes the rows of ${args.path} itself. Add an empty one, and then edit its cells.`;
        throw new TickbackError('BAD_ARGUMENT', message);
      },
      remove: async (args, signal) => {
        const path = await rooted(args.path);
        const maker = this.makers.get(args.index === undefined ? path.slice(0, -1) : path);
        if (!maker?.remove) return inspector.remove(args, signal);
        // From the live objects, since the member may have moved since the last frame.
        const asked = parsePath(args.path);
        const member = asked.at(-1)!.type === 'node' ? [...path.slice(0, -1), asked.at(-1)!] : path;
        const row = args.index ?? keyOf(state.reader.segmentTo(state.find(member)[0]));
        return change(
          `Row ${row} of ${formatPath(args.index === undefined ? path.slice(0, -1) : path)} is deleted`,
          () => maker.remove!(row),
        );
      },
    };
  }

  private explain<T extends Slot>(slot: T): T {
    if (this.enums.isEmpty && this.hints.isEmpty) return slot;
    const path = parsePath(slot.path);
    const values = [...(this.enums.get(path) ?? [])];
    const name = values.find(([, value]) => String(value) === slot.value.text)?.[0];
    const choices = values.map(([each, value]) => `${each} = ${value}`).join(', ');
    const hint = [this.hints.get(path), choices].filter(Boolean).join('\n') || undefined;
    return { ...slot, value: { ...slot.value, text: name ?? slot.value.text, hint } };
  }
}

function keyOf(segment: Segment): number | string {
  if (segment.type === 'name') return /^\d+$/.test(segment.name) ? Number(segment.name) : segment.name;
  if (segment.type === 'key') return typeof segment.key === 'number' ? segment.key : String(segment.key);
  return segment.type === 'node' ? `#${segment.id}` : '*';
}

/** A TypeScript enum also maps each number back to its name, and those entries are left out. */
function valuesOf(names: Names): Map<string, number> {
  if (Array.isArray(names)) return new Map(names.map((name: string, value) => [name, value]));
  return new Map(Object.entries(names).filter((entry): entry is [string, number] => typeof entry[1] === 'number'));
}
