import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { listen } from '../../base/host.js';
import { MAX_BRANCH_NAME } from '../../inspector/methods.js';
import type { BranchInfo } from '../../inspector/types.js';
import { save, setOverlay } from '../files.js';
import { nameOfBranch } from '../format.js';
import type { Panel, ViewProps } from '../model.js';
import { Button, NoteInput } from '../widgets/controls.js';
import { withProgress } from '../work.js';

/** With no branch, it switches to the one that was set aside last. */
export function switchTo(panel: Panel, branch?: BranchInfo): void {
  panel.focus('[role=slider]');
  void panel.attempt(async (inspector) => {
    await withProgress(panel, 'Switching', (signal) =>
      branch ? inspector.switchBranch({ branch: branch.id }, signal) : inspector.undoResume({}, signal),
    );
    // A server's viewer has a picture of its own, which must follow the game to where the switch has put it.
    if (panel.status?.moves === 'picture') await inspector.live({});
  });
}

/** What can be done with a branch. It floats under the lanes, so it takes no room from the tabs and moves nothing. */
export function BranchActions({ panel, status, branch: info }: ViewProps & { branch: BranchInfo }): JSX.Element {
  const { id: branch, isKept } = info;
  const { readOnly } = status.game!;
  const isEdits = info.kind === 'edits';
  const isOverlaid = panel.overlay === branch;
  const change = (changes: { name?: string; isKept?: boolean }): void =>
    void panel.attempt((inspector) => inspector.setBranch({ branch, ...changes }));

  useLayoutEffect(
    () =>
      listen(panel.root, 'focusin', ({ target }) => {
        if (!(target as Element).closest('.branch-actions, .branch-lanes')) close();
      }),
    [],
  );

  function close(): void {
    panel.openBranch = undefined;
    panel.changed();
  }
  function backToLane(): void {
    panel.root.querySelector<HTMLElement>('.branch[aria-expanded=true]')?.focus();
    close();
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Escape') return;
    event.preventDefault();
    backToLane();
  }
  function overlay(): void {
    backToLane();
    setOverlay(panel, isOverlaid ? undefined : branch);
    if (!isOverlaid) panel.set({ tab: 'graphs' });
  }
  function remove(): void {
    panel.focus('[role=slider]');
    void panel.attempt((inspector) => inspector.removeBranch({ branch }));
  }
  return (
    <div class="branch-actions" role="group" aria-label="The branch" tabIndex={-1} onKeyDown={onKeyDown}>
      {!readOnly && (
        <>
          <NoteInput
            label="Name of the branch"
            value={info.name ?? ''}
            placeholder={nameOfBranch(info)}
            maxLength={MAX_BRANCH_NAME}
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
          hint={isKept && !isEdits ? 'A kept branch cannot be deleted' : undefined}
          disabled={isKept && !isEdits}
          onClick={remove}
        />
      )}
    </div>
  );
}

async function compare(panel: Panel, info: BranchInfo): Promise<void> {
  const name = nameOfBranch(info);
  panel.focus('[role=slider]');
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
