import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Slot, Table, TableRow } from '../../inspector/types.js';
import { classes } from '../format.js';
import type { Panel } from '../model.js';
import { moveByKey, Rows, type RowWindow, useKeepInSight } from '../widgets/rows.js';
import { Editor, isEditable, Value } from '../widgets/value.js';

export interface Sort {
  column: string;
  descending: boolean;
}

interface GridProps {
  panel: Panel;
  window: RowWindow;
  label: string;
  table: Table | undefined;
  sort: Sort | undefined;
  onSort(sort: Sort | undefined): void;
  onDelete?(row: TableRow): void;
}

/** Column -1 is the row's own label. */
type Cell = [row: number, column: number];

const slotAt = (row: TableRow | undefined, column: number): Slot | undefined =>
  (column < 0 ? row?.member : row?.cells[column]) ?? undefined;
const idOf = ([row, column]: Cell): string => `cell-${row}-${column + 1}`;

export function Grid({ panel, window, label, table, sort, onSort, onDelete }: GridProps): JSX.Element {
  const { rows = [], columns = [], from = 0, total = 0 } = table ?? {};
  const [editing, setEditing] = useState<string | undefined>(undefined);
  /** A cell that the keys have moved to, and that has no value or has not been fetched yet. */
  const [wanted, setWanted] = useState<Cell | undefined>(undefined);
  const cursor = wanted ?? findCell(rows, from, panel.selected?.anchor);
  /** An entity that was selected elsewhere has a row here, though no cell of it may be the selected value. */
  const current = cursor?.[0] ?? (panel.selected && table?.selected);

  useKeepInSight(window, current);
  useLayoutEffect(() => {
    const slot = wanted && slotAt(rows[wanted[0] - from], wanted[1]);
    if (wanted) panel.root.getElementById(idOf(wanted))?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    if (!slot) return;
    panel.select(slot);
    setWanted(undefined);
  }, [table, wanted]);

  function edit(slot: Slot | undefined): void {
    if (slot && isEditable(panel, slot)) setEditing(slot.anchor);
  }

  function endEdit([row, column]: Cell, step?: number): void {
    setEditing(undefined);
    if (step) setWanted([row, Math.max(0, Math.min(columns.length - 1, column + step))]);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const [index, column] = cursor ?? [current ?? window.from - 1, 0];
    const next = moveByKey(event, window, index);
    if (next !== undefined) return setWanted([next, column]);
    const row = rows[index - from] as TableRow | undefined;
    if (!row || !['ArrowLeft', 'ArrowRight', 'Enter', 'Delete'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Enter') edit(slotAt(row, column));
    else if (event.key === 'Delete') onDelete?.(row);
    else setWanted([index, Math.max(-1, Math.min(columns.length - 1, column + (event.key === 'ArrowLeft' ? -1 : 1)))]);
  }

  const hasClasses = rows.some(({ member }) => member?.value.type === 'object' && member.value.text !== 'Object');
  const widths = columns.map((name) => `minmax(${Math.max(11, Math.min(name.length + 4, 28))}ch, 1fr)`);
  const style = { gridTemplateColumns: [hasClasses || table?.kind === 'map' ? '16ch' : '9ch', ...widths].join(' ') };
  const holdsNumbers = (column: number): boolean =>
    rows.find(({ cells }) => cells[column])?.cells[column]!.value.type === 'number';
  const header = (
    <div class="grid-row head" role="row" aria-rowindex={1} style={style}>
      <span role="columnheader" class="label">
        {table?.kind === 'map' || table?.kind === 'record' ? 'key' : '#'}
      </span>
      {columns.map((column, at) => {
        const order = sort?.column === column ? (sort.descending ? 'descending' : 'ascending') : undefined;
        return (
          <span role="columnheader" class={classes(holdsNumbers(at) && 'of-numbers')} aria-sort={order}>
            <button
              type="button"
              title={`Sort by ${column}`}
              onClick={() => onSort(order === 'descending' ? undefined : { column, descending: order === 'ascending' })}
            >
              {column}
            </button>
          </span>
        );
      })}
    </div>
  );

  function cell(row: TableRow, at: Cell): JSX.Element {
    const slot = slotAt(row, at[1]);
    const isLabel = at[1] < 0;
    const isEditing = !isLabel && slot !== undefined && editing === slot.anchor;
    return (
      <span
        id={idOf(at)}
        role={(isLabel ? 'rowheader' : 'gridcell') as 'gridcell'}
        class={classes(isLabel ? 'label' : slot?.changed && 'changed', isEditing && 'is-editing')}
        aria-selected={cursor !== undefined && idOf(cursor) === idOf(at)}
        data-path={slot?.path}
        title={slot?.value.preview ?? slot?.value.text}
        onClick={() => setWanted(at)}
        onDblClick={() => edit(slot)}
      >
        {isLabel && row.label}
        {isLabel && hasClasses && <span class="value is-object"> {slot?.value.text}</span>}
        {isEditing && <Editor panel={panel} slot={slot} onClose={(step) => endEdit(at, step)} />}
        {!isLabel && !isEditing && slot && <Value value={slot.value} short />}
      </span>
    );
  }

  const active = cursor && idOf(cursor);
  return (
    <Rows {...{ window, label, total, from, active, header, onKeyDown }} role="grid" class="grid">
      {rows.map((row, index) => (
        <div
          key={row.member?.anchor ?? row.label}
          class={classes('grid-row', current === from + index && 'is-current')}
          role="row"
          aria-rowindex={from + index + 2}
          style={style}
        >
          {cell(row, [from + index, -1])}
          {columns.map((_, column) => cell(row, [from + index, column]))}
        </div>
      ))}
    </Rows>
  );
}

function findCell(rows: TableRow[], from: number, anchor: string | undefined): Cell | undefined {
  for (const [index, { member, cells }] of anchor === undefined ? [] : rows.entries()) {
    const column = cells.findIndex((slot) => slot?.anchor === anchor);
    if (column >= 0 || member?.anchor === anchor) return [from + index, column];
  }
  return undefined;
}
