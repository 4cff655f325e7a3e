import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { entityIn } from '../../inspector/entity-id.js';
import type { Table, TableRow } from '../../inspector/types.js';
import { countOf } from '../format.js';
import { refreshKeyOf, useQuery, useTabState, useTask } from '../hooks.js';
import type { ViewProps } from '../model.js';
import { Button, Empty, Field, Problem } from '../widgets/controls.js';
import { useRowWindow } from '../widgets/rows.js';
import { Details } from './details.js';
import { Grid, type Sort } from './grid.js';

/** The list of collections changes seldom, so a running game is asked for it only every so many frames. */
const FRAMES_A_LISTING = 120;

export function TableTab({ panel, status }: ViewProps): JSX.Element {
  const { inspector, settings } = panel;
  const isLive = status.mode === 'live';
  const refreshKey = isLive ? `${Math.floor(status.frame / FRAMES_A_LISTING)}` : refreshKeyOf(status);
  const { data: tables, error } = useQuery((signal) => inspector.tables({}, signal), [], refreshKey, isLive);
  const [fallback, setFallback] = useState('');
  const path = settings.table || fallback;
  if (!path && tables?.length) setFallback((tables.find(({ size }) => size > 0) ?? tables[0]).path);
  if (error && !path) return <Problem text={error} />;
  if (!path) return tables?.length === 0 ? <Empty title="This frame has no list, Map or Set" /> : <></>;

  const picker = (
    <select
      aria-label="Collection"
      value={path}
      onChange={({ currentTarget }) => panel.set({ table: currentTarget.value })}
    >
      {[...new Set([...(tables ?? []).map((table) => table.path), path])].map((each) => (
        <option value={each}>{each}</option>
      ))}
    </select>
  );
  return (
    <div class="split is-table">
      <Collection panel={panel} status={status} path={path} picker={picker} />
      <Details panel={panel} status={status} />
    </div>
  );
}

function Collection({ panel, status, path, picker }: ViewProps & { path: string; picker: JSX.Element }): JSX.Element {
  const { inspector, selected } = panel;
  const window = useRowWindow(1);
  const [view, setView] = useTabState<{ path: string; filter: string; sort?: Sort }>(panel, 'table', {
    path,
    filter: '',
  });
  const { filter = '', sort } = view.path === path ? view : {};
  const [key, setKey] = useState('');
  const edit = useTask<null>(path);
  const args = { path, filter, sort: sort?.column, descending: sort?.descending, from: window.from, to: window.to };
  const { data, error } = useQuery(
    (signal) => inspector.table({ ...args, selected: selected?.anchor }, signal),
    [args],
    `${refreshKeyOf(status)} ${entityIn(selected?.anchor)}`,
    status.mode === 'live',
  );

  const isSelected = ({ member, cells }: TableRow): boolean =>
    [member, ...cells].some(
      (slot) => slot && (entityIn(slot.anchor) ?? slot.anchor) === (entityIn(selected?.anchor) ?? selected?.anchor),
    );
  const selectedRow = data?.rows.find(isSelected);
  const canResize = panel.canEdit && data?.resizable === true && !path.startsWith('$');
  const canAdd = canResize && data.only !== 'remove';
  const canRemove = canResize && data.only !== 'add';
  const needsKey = data?.kind === 'map' || data?.kind === 'record';

  function insert(table: Table): void {
    const given = key.trim() || undefined;
    const like = selectedRow && (selectedRow.member?.anchor ?? selectedRow.label);
    edit.run(async (signal) => {
      await inspector.insertRow({ path, like, ...(needsKey ? { key: given } : { text: given }) }, signal);
      setKey('');
      window.show(table.total);
      return null;
    });
  }

  function remove({ member, label }: TableRow): void {
    const id = needsKey ? undefined : member?.anchor.match(/^#\d+$/)?.[0];
    // A running game may have moved the member since it was drawn, so it is named by its id where it has one.
    const target = member ? { path: id ? `${path}[${id}]` : member.path } : { path, index: Number(label) };
    edit.run((signal) => inspector.remove(target, signal).finally(() => panel.select(undefined)));
  }

  return (
    <div class="pane">
      <div class="bar">
        {picker}
        <Field
          label="Filter rows"
          placeholder="Filter: text, or hp < 3"
          value={filter}
          onInput={(value) => setView({ path, filter: value, sort })}
        />
        {data && (
          <span class="dim" role="status">
            {data.total < data.size && `${data.total.toLocaleString('en')} of `}
            {countOf(data.size, 'row')}
          </span>
        )}
        {canAdd && data.kind !== 'columns' && (needsKey || data.size === 0 || data.kind === 'set') && (
          <Field
            icon="plus"
            label={needsKey ? 'Key of the new row' : 'Value of the new row'}
            value={key}
            onInput={setKey}
            onEnter={() => insert(data)}
          />
        )}
        {canAdd && (
          <Button
            icon="plus"
            label="Insert a row"
            hint={`Insert a copy of the ${selectedRow ? 'selected' : 'last'} row`}
            onClick={() => insert(data)}
          />
        )}
        {canRemove && (
          <Button icon="trash" label="Delete the row" disabled={!selectedRow} onClick={() => remove(selectedRow!)} />
        )}
      </div>
      <Problem text={edit.error ?? error} />
      <Grid
        panel={panel}
        window={window}
        label={path}
        table={data}
        sort={sort}
        onSort={(next) => setView({ path, filter, sort: next })}
        onDelete={canRemove ? remove : undefined}
      />
    </div>
  );
}
