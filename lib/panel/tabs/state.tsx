import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { TreeRow } from '../../inspector/types.js';
import { classes, countOf } from '../format.js';
import { addGraph } from '../graphs/graph-list.js';
import { refreshKeyOf, useQuery, useTabState } from '../hooks.js';
import type { Panel, ViewProps } from '../model.js';
import { Empty, Field, Problem } from '../widgets/controls.js';
import { Icon } from '../widgets/icon.js';
import { moveByKey, Rows, useKeepInSight, useRowWindow } from '../widgets/rows.js';
import { Editor, isEditable, Value } from '../widgets/value.js';
import { Details } from './details.js';

const MAX_OPEN = 500;
const INDENT = 14;

function setOpen(panel: Panel, { path }: TreeRow, isOpen: boolean): void {
  const others = panel.settings.open.filter((other) => other !== path);
  panel.set({ open: isOpen ? [...others.slice(-MAX_OPEN), path] : others });
}

export function StateTab({ panel, status }: ViewProps): JSX.Element {
  const { inspector, settings, selected, revealing } = panel;
  const isLive = status.mode === 'live';
  const window = useRowWindow();
  const [text, setText] = useTabState(panel, 'search', '');
  const [editing, setEditing] = useState<string | undefined>(undefined);
  /** A row that the keys have moved to, and that may not have been fetched yet. */
  const [wanted, setWanted] = useState<number | undefined>(undefined);

  const isSearching = text.trim() !== '' && revealing === undefined;
  const search = useQuery(
    isSearching ? (signal) => inspector.search({ text }, signal) : undefined,
    [text],
    isLive ? '' : refreshKeyOf(status),
    isLive,
  );
  const args = { open: settings.open, tops: search.data?.paths, reveal: revealing, from: window.from, to: window.to };
  const { data, error } = useQuery((signal) => inspector.tree(args, signal), [args], refreshKeyOf(status), isLive);
  const { rows = [], from = 0, total = 0 } = data ?? {};
  const at = rows.findIndex((row) => row.anchor === selected?.anchor);
  const selectedAt =
    at >= 0 ? at : rows.findIndex((row) => row.path === selected?.path && row.path === selected.anchor);

  useKeepInSight(window, selectedAt < 0 ? undefined : from + selectedAt);
  useLayoutEffect(() => {
    if (data?.revealed === undefined || revealing === undefined) return;
    window.show(data.revealed, 'middle');
    setText('');
    panel.revealing = undefined;
    panel.changed();
  }, [data]);
  useLayoutEffect(() => {
    if (wanted === undefined || !rows[wanted - from]) return;
    panel.select(rows[wanted - from]);
    setWanted(undefined);
  }, [data, wanted]);

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[selectedAt] as TreeRow | undefined;
    const index = wanted ?? (row ? from + selectedAt : window.from - 1);
    const next = moveByKey(event, window, index);
    if (next !== undefined) return setWanted(next);
    if (!row || !['ArrowRight', 'ArrowLeft', 'Enter'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Enter') activate(row);
    else if (row.value.size && row.open === (event.key === 'ArrowLeft')) setOpen(panel, row, !row.open);
    else if (event.key === 'ArrowRight') setWanted(row.open ? index + 1 : undefined);
    else if (row.parent !== undefined) {
      window.show(row.parent);
      setWanted(row.parent);
    }
  }

  function activate(row: TreeRow): void {
    if (row.value.size) setOpen(panel, row, !row.open);
    else if (isEditable(panel, row)) setEditing(row.path);
  }

  function onSearch(value: string): void {
    panel.revealing = undefined;
    setText(value);
    window.show(0);
  }

  const advice = panel.options.advise?.({});
  const hasRoots = isSearching || !data || from > 0 || rows.some(({ path }) => !path.startsWith('$'));
  return (
    <div class="split">
      <div class="pane">
        <div class="bar">
          <Field
            label="Search the state"
            placeholder="Search keys and values, a path, or hp < 3"
            value={text}
            onInput={onSearch}
          />
          {search.data && (
            <span class="dim" role="status">
              {search.data.more && 'first '}
              {countOf(search.data.paths.length, 'result')}
            </span>
          )}
        </div>
        <Problem text={search.error ?? error} />
        {(!hasRoots || advice) && (
          <Empty title="Nothing is tracked">
            {advice ? (
              <p class="advice">{advice}</p>
            ) : (
              <p>
                Give the rewind the game's state: <code>rewind.track('game', game)</code>.
              </p>
            )}
          </Empty>
        )}
        <Rows
          window={window}
          role="tree"
          label="State"
          total={total}
          from={from}
          active={selectedAt < 0 ? undefined : `row-${from + selectedAt}`}
          onKeyDown={onKeyDown}
        >
          {rows.map((row, index) => (
            <div
              key={from + index}
              id={`row-${from + index}`}
              class={classes('row', row.changed && 'changed')}
              role="treeitem"
              aria-level={row.depth + 1}
              aria-expanded={row.value.size ? row.open : undefined}
              aria-selected={index === selectedAt}
              data-path={row.path}
              style={{ paddingLeft: `${4 + row.depth * INDENT}px` }}
              onClick={() => {
                panel.select(row);
                if (row.value.size && (!row.open || index === selectedAt)) setOpen(panel, row, !row.open);
              }}
              onDblClick={() => row.value.size || activate(row)}
            >
              <RowContent
                panel={panel}
                row={row}
                isEditing={editing === row.path}
                onClose={() => setEditing(undefined)}
              />
            </div>
          ))}
        </Rows>
      </div>
      <Details panel={panel} status={status} />
    </div>
  );
}

function RowContent(props: { panel: Panel; row: TreeRow; isEditing: boolean; onClose(): void }): JSX.Element {
  const { panel, row, isEditing, onClose } = props;
  /** These are for the pointer. The keyboard has the arrows, and the buttons beside the tree. */
  const alone =
    (action: () => void) =>
    (event: Event): void => {
      event.stopPropagation();
      action();
    };
  return (
    <>
      <span class="twisty" onClick={row.value.size ? alone(() => setOpen(panel, row, !row.open)) : undefined}>
        {row.value.size ? <Icon name={row.open ? 'down' : 'next'} /> : null}
      </span>
      <span class={classes('key', row.path.startsWith('$') && 'dim')}>{row.label}</span>
      {isEditing ? <Editor panel={panel} slot={row} onClose={onClose} /> : <Value value={row.value} />}
      {row.cycle && <span class="badge">circular</span>}
      <span class="row-tools" aria-hidden="true">
        {row.tabular && (
          <span
            class="tool"
            title="Show as a table"
            onClick={alone(() => panel.set({ tab: 'table', table: row.path }))}
          >
            <Icon name="table" />
          </span>
        )}
        <span class="tool" title="Graph it" onClick={alone(() => addGraph(panel, row))}>
          <Icon name="graph" />
        </span>
      </span>
    </>
  );
}
