import type { JSX } from 'preact';
import type { BranchInfo, Span } from '../../inspector/types.js';
import { classes, nameOfBranch, percent } from '../format.js';
import type { Panel, ViewProps } from '../model.js';
import { Button } from '../widgets/controls.js';
import { Icon } from '../widgets/icon.js';
import { BranchActions, switchTo } from './branch-actions.js';
import { shareOf } from './zoom.js';

/** A lane for each run beside the history, the newest on top, and the actions of the one that is open. */
export function Branches({ panel, status, span }: ViewProps & { span: Span }): JSX.Element | null {
  const { game } = status;
  if (!game?.branches.length) return null;
  const open = panel.branch(panel.openBranch);

  function onKeyDown(event: KeyboardEvent): void {
    const lane = event.target as Element;
    const next = { ArrowUp: lane.previousElementSibling, ArrowDown: lane.nextElementSibling }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    (next as HTMLElement | null)?.focus();
  }

  return (
    <>
      <div class="branch-lanes" role="group" aria-label="Branches" tabIndex={-1} onKeyDown={onKeyDown}>
        {[...game.branches].reverse().map((branch) => (
          <Lane key={branch.id} panel={panel} branch={branch} span={span} />
        ))}
      </div>
      {open && <BranchActions key={open.id} panel={panel} status={status} branch={open} />}
      {game.discarded && !game.readOnly && (
        <Button
          kind="plain"
          icon="undo"
          class="undo"
          label="Undo"
          hint={`Bring back the run that was set aside last, up to frame ${game.discarded.to}`}
          onClick={() => switchTo(panel)}
        />
      )}
    </>
  );
}

function Lane({ panel, branch, span }: { panel: Panel; branch: BranchInfo; span: Span }): JSX.Element {
  const { id, kind, lastShared, to } = branch;
  const from = Math.min(Math.max(branch.from, lastShared), to);
  const [left, right] = [from, to].map((frame) => Math.max(0, Math.min(1, shareOf(span, frame))));
  const isOpen = panel.openBranch === id;
  const frames = from < to ? `${from}–${to}` : `up to ${to}`;
  function toggle(): void {
    panel.openBranch = isOpen ? undefined : id;
    if (isOpen) panel.changed();
    else panel.focus('.branch-actions');
  }
  const detail = kind === 'edits' ? branch.edits?.join('; ') : frames;
  return (
    <button
      type="button"
      class={classes('branch', kind)}
      title={[nameOfBranch(branch), detail, branch.note].filter(Boolean).join('\n')}
      aria-expanded={isOpen}
      onClick={toggle}
    >
      <span
        class={classes('branch-line', to > span.to && 'goes-on')}
        style={{ left: `min(${percent(left)}, 100% - 12px)`, width: percent(right - left) }}
      />
      {/* The name goes on the side that has more room. */}
      <span
        class="branch-name"
        style={
          left > 0.5
            ? { left: 0, right: `max(${percent(1 - left)}, 12px)`, justifyContent: 'end' }
            : { left: `calc(${percent(left)} + ${from < to ? 0 : 12}px)`, right: 0 }
        }
      >
        {branch.isKept && <Icon name="keep" />}
        <span>{nameOfBranch(branch)}</span> <span class="dim">{detail}</span>
        {branch.note !== undefined && <Icon name="bookmark" />}
        {branch.note && <span class="dim branch-note">{branch.note}</span>}
      </span>
    </button>
  );
}
