import { A_FUNCTION, checkOptions } from '../../base/check.js';
import { TickbackError } from '../../base/errors.js';
import { formatPath, parsePath, type Path } from '../../base/path.js';
import type { LiveReader, LiveRef } from '../../edit/live-reader.js';
import { LiveState } from '../../edit/live-state.js';
import { ByPattern, type FieldLabels, type LabelOptions, textOf } from '../../inspector/field-labels.js';
import type { Inspector } from '../../inspector/inspector.js';
import type { Rewind } from '../../rewind/api.js';

export interface EditorOptions extends LabelOptions {
  /** How the rows of a table are made and removed, by its path. `row` is an index, or the key in a Map or an object. */
  entities?: Readonly<Record<string, { create?(): unknown; remove?(row: number | string): unknown }>>;
}

type Maker = NonNullable<EditorOptions['entities']>[string];

/** Makes an inspector's edits in the game's own way. */
export class TableEditor {
  private readonly makers: ByPattern<Maker>;

  constructor(
    { entities = {} }: EditorOptions,
    private readonly labels: FieldLabels,
  ) {
    for (const [path, maker] of Object.entries(entities))
      checkOptions(`entities["${path}"]`, maker, { create: A_FUNCTION, remove: A_FUNCTION });
    this.makers = new ByPattern(entities);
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
      table: async (args, signal) => {
        const table = await inspector.table(args, signal);
        const { create, remove } = this.makers.get(parsePath(args.path)) ?? {};
        if (table.resizable || (!create && !remove)) return table;
        return { ...table, resizable: true, only: !create ? 'remove' : !remove ? 'add' : undefined };
      },
      set: async ({ path, text }, signal) => {
        const { enums } = this.labels;
        const value = enums.isEmpty ? undefined : enums.get(await rooted(path))?.get(text.trim());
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
        const row = args.index ?? rowOf(state.reader, state.find(member)[0]);
        return change(
          `Row ${row} of ${formatPath(args.index === undefined ? path.slice(0, -1) : path)} is deleted`,
          () => maker.remove!(row),
        );
      },
    };
  }
}

/** A Map's key is passed as it is. An object's key is a number only where that number is written the same way. */
function rowOf(reader: LiveReader, member: LiveRef): number | string {
  const { key, parent } = member;
  if (typeof key === 'number') return key;
  if (typeof key !== 'string') return textOf(reader.segmentTo(member));
  return parent?.kind !== 'map' && /^(0|[1-9]\d*)$/.test(key) && Number.isSafeInteger(Number(key)) ? Number(key) : key;
}
