import type { JSX } from 'preact';
import type { BranchInfo, Span } from '../../inspector/types.js';
import { save, setOverlay } from '../files.js';
import { classes, percent } from '../format.js';
import type { Panel, ViewProps } from '../model.js';
import { Button, NoteInput } from '../widgets/controls.js';
import { Icon } from '../widgets/icon.js';
import { withProgress } from '../work.js';
import { shareOf } from './zoom.js';

export function nameOfBranch({ id, kind, name, to }: BranchInfo): string {
  return name ?? (kind === 'edits' ? `Edits at frame ${to}` : `Branch ${id}`);
}

export function switchTo(panel: Panel, { id }: BranchInfo): void {
  panel.focus('[role=slider]');
  void panel.attempt((inspector) =>
    withProgress(panel, 'Switching', (signal) => inspector.switchBranch({ branch: id }, signal)),
  );
}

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
      <div class="branch-lanes" role="group" aria-label="Branches" onKeyDown={onKeyDown}>
        {[...game.branches].reverse().map((branch) => (
          <Lane key={branch.id} panel={panel} branch={branch} span={span} />
        ))}
      </div>
      {open && <Actions key={open.id} panel={panel} status={status} branch={open} />}
      {game.discarded && !game.readOnly && (
        <Button
          kind="plain"
          icon="undo"
          class="undo"
          label="Undo"
          hint={`Bring back the run that was set aside last, up to frame ${game.discarded.to}`}
          onClick={() => void panel.attempt((inspector) => inspector.undoResume({}))}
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
    panel.changed();
  }
  return (
    <button type="button" class={classes('branch', kind)} aria-expanded={isOpen} onClick={toggle}>
      <span
        class={classes('branch-line', to > span.to && 'goes-on')}
        style={{ left: `min(${percent(left)}, 100% - 12px)`, width: percent(right - left) }}
      />
      {/* The name goes on the side that has more room. */}
      <span
        class="branch-name"
        style={left > 0.5 ? { right: `max(${percent(1 - left)}, 12px)` } : { left: percent(left) }}
      >
        {branch.isKept && <Icon name="keep" />}
        <span>{nameOfBranch(branch)}</span>{' '}
        <span class="dim">{kind === 'edits' ? branch.edits?.join('; ') : frames}</span>
      </span>
    </button>
  );
}

function Actions({ panel, status, branch: info }: ViewProps & { branch: BranchInfo }): JSX.Element {
  const { id: branch, isKept } = info;
  const { readOnly } = status.game!;
  const isEdits = info.kind === 'edits';
  const isOverlaid = panel.overlay === branch;
  const change = (changes: { name?: string; isKept?: boolean }): void =>
    void panel.attempt((inspector) => inspector.setBranch({ branch, ...changes }));
  function overlay(): void {
    setOverlay(panel, isOverlaid ? undefined : branch);
    if (!isOverlaid) panel.set({ tab: 'graphs' });
  }
  function remove(): void {
    panel.focus('[role=slider]');
    void panel.attempt((inspector) => inspector.removeBranch({ branch }));
  }
  return (
    <div class="branch-actions" role="group" aria-label="The branch">
      {!readOnly && (
        <>
          <NoteInput
            label="Name of the branch"
            value={info.name ?? ''}
            placeholder={nameOfBranch(info)}
            onCommit={(name) => change({ name })}
          />
          <Button
            label={isEdits ? 'Bring back' : 'Switch to it'}
            hint={
              isEdits ? 'Go to that frame, with these edits' : 'Make it the history. The present one becomes a branch'
            }
            onClick={() => switchTo(panel, info)}
          />
          <Button
            label="Keep"
            hint="Keep it when memory runs out"
            pressed={isKept}
            onClick={() => change({ isKept: !isKept })}
          />
        </>
      )}
      {!isEdits && (
        <>
          <Button label="Overlay" hint="Draw it over the graphs" pressed={isOverlaid} onClick={overlay} />
          <Button label="Compare" hint="Go to the first frame that differs" onClick={() => void compare(panel, info)} />
          <Button icon="save" label="Save the branch" onClick={() => void save(panel, info)} />
        </>
      )}
      {!readOnly && (
        <Button
          icon="trash"
          label="Delete the branch"
          hint={isKept ? 'A kept branch cannot be deleted' : undefined}
          disabled={isKept}
          onClick={remove}
        />
      )}
    </div>
  );
}

async function compare(panel: Panel, info: BranchInfo): Promise<void> {
  const name = nameOfBranch(info);
  const frame = await panel.attempt((inspector) =>
    withProgress(panel, `Comparing with ${name}`, (signal) => inspector.partsAt({ branch: info.id }, signal)),
  );
  if (frame === undefined) return;
  panel.compared = info.id;
  panel.set({ tab: 'diff' });
  if (frame === null)
    return panel.say({ tone: 'info', text: `No frame that both have differs between ${name} and the history.` });
  await panel.seek(frame);
  panel.say({ tone: 'info', text: `${name} first differs from the history at frame ${frame}.`, frame });
}
