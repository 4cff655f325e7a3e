import type { BindOptions } from 'tickback';

export type Components = Readonly<Record<string, object>>;

export interface QueryView {
  readonly dense: ArrayLike<number>;
  readonly allComponents: object[];
  readonly notComponents: object[];
  readonly orComponents: object[];
}

/** What the tables are made from, in the shape that bitecs 0.4 has it. */
export interface WorldView {
  readonly entityIndex: { dense: number[]; aliveCount: number; maxId: number; entityMask: number };
  readonly entityMasks: ArrayLike<number>[];
  readonly componentMap: Map<object, { generationId: number; bitflag: number }>;
  readonly queries: Iterable<QueryView>;
}

/** What differs between the versions of bitecs. */
export interface WorldReader {
  readonly options: BindOptions;
  /** What to show under a component's name. */
  storesOf(component: object): object;
  read(): WorldView;
}

/** Columns grow by this many rows, since each growth stores them whole. */
const ROWS_AT_ONCE = 64;

/** A row for each entity id: whether it is alive, and whether it has each component. bitecs has this only as bit masks. */
export function fillEntityTable(table: Record<string, Uint8Array>, world: WorldView, components: Components): void {
  const { dense, aliveCount, maxId, entityMask } = world.entityIndex;
  const rows = Math.ceil((maxId + 1) / ROWS_AT_ONCE) * ROWS_AT_ONCE;
  const blank = (name: string): Uint8Array =>
    table[name]?.length === rows ? table[name].fill(0) : (table[name] = new Uint8Array(rows));

  const alive = blank('alive');
  for (let index = 0; index < aliveCount; index++) alive[dense[index] & entityMask] = 1;
  for (const [name, component] of Object.entries(components)) {
    if (typeof component === 'function') continue;
    const column = blank(name);
    const registered = world.componentMap.get(component);
    if (!registered) continue;
    const masks = world.entityMasks[registered.generationId];
    for (let index = 0; index < aliveCount; index++) {
      if (masks[dense[index]] & registered.bitflag) column[dense[index] & entityMask] = 1;
    }
  }
}

/** The queries over named components, as rows of their terms and the number of their entities. */
export function fillQueryTable(
  table: { terms: string; count: number }[],
  world: WorldView,
  names: ReadonlyMap<object, string>,
): void {
  let rows = 0;
  for (const query of world.queries) {
    if (!query.allComponents.every((component) => names.has(component))) continue;
    const row = (table[rows++] ??= { terms: '', count: 0 });
    row.terms = termsOf(query, names);
    row.count = query.dense.length;
  }
  table.length = rows;
}

function termsOf(
  { allComponents, notComponents, orComponents }: QueryView,
  names: ReadonlyMap<object, string>,
): string {
  const nameOf = (component: object): string => names.get(component)!;
  const group = (operator: string, members: object[]): string[] =>
    members.length > 0 ? [`${operator}(${members.map(nameOf).join(', ')})`] : [];
  const required = allComponents.filter((each) => !notComponents.includes(each) && !orComponents.includes(each));
  return [...required.map(nameOf), ...group('Or', orComponents), ...group('Not', notComponents)].join(', ');
}
