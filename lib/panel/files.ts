import { datedFileName } from '../base/download.js';
import { messageOf } from '../base/errors.js';
import { pageHooks } from '../base/page-root.js';
import { nextTurn, runSliced, SLICE_MS } from '../base/scheduler.js';
import { downloadRecording } from '../browser/download.js';
import { previousRun } from '../browser/runs.js';
import { inspectRecording } from '../inspector/inspect-recording.js';
import type { BranchInfo } from '../inspector/types.js';
import { openTask } from '../recording/file/open.js';
import { isCancellation, type OpenFile, type Panel } from './model.js';
import { withProgress } from './work.js';

async function read(panel: Panel, file: File): Promise<OpenFile | undefined> {
  const { name } = file;
  try {
    return await withProgress(panel, `Opening ${name}`, async (signal, onProgress) => {
      const bytes = new Uint8Array(await file.arrayBuffer());
      const history = await runSliced(openTask(bytes, onProgress), SLICE_MS, () => signal.aborted);
      // Drawing the file is slow too, so it gets a task of its own.
      await nextTurn();
      return { name, bytes, history, inspector: inspectRecording(history) };
    });
  } catch (error) {
    if (!isCancellation(error)) panel.say({ tone: 'error', text: `${name} cannot be opened. ${messageOf(error)}` });
    return undefined;
  }
}

/** Shows a recording in place of the game. With no file, shows the game again. */
export function showFile(panel: Panel, file: OpenFile | undefined): void {
  const old = panel.file;
  panel.file = file;
  panel.selected = panel.zoom = panel.noting = undefined;
  panel.anchors.clear();
  panel.say(undefined);
  old?.inspector.dispose();
}

export async function openFile(panel: Panel, file: File): Promise<void> {
  const opened = await read(panel, file);
  if (!opened) return;
  const log = opened.history.details.pageLog?.();
  const hasFrames = opened.history.last >= 0;
  if (hasFrames || !log) showFile(panel, opened);
  if (!log) return;
  const run = (): void => void panel.attempt(async () => pageHooks.runLog!(log));
  const remedy = `Open it with: npx tickback view FILE --page DIR_OR_URL`;
  if (!hasFrames) {
    if (pageHooks.runLog) run();
    else
      panel.say({ tone: 'error', text: `${file.name} holds a page's inputs, which only its game can show. ${remedy}` });
  } else if (pageHooks.runLog) {
    const text = "The file also holds the page's inputs, from the start.";
    panel.say({ tone: 'info', text, actions: [{ label: 'Run them in this page', run }] });
  }
}

export function setOverlay(panel: Panel, overlay: Panel['overlay']): void {
  if (typeof panel.overlay === 'object') panel.overlay.inspector.dispose();
  panel.overlay = overlay;
  panel.changed();
}

export async function overlayFile(panel: Panel, file: File): Promise<void> {
  const opened = await read(panel, file);
  if (opened) setOverlay(panel, opened);
}

export async function loadIntoGame(panel: Panel, { name, bytes }: OpenFile, frame: number): Promise<void> {
  if (panel.isLoading) return;
  panel.isLoading = true;
  const { target } = panel;
  async function load(signal: AbortSignal, onProgress: (share: number) => void): Promise<void> {
    const listening = target.status$.subscribe(({ game }) => onProgress(game?.loadProgress ?? 0));
    try {
      await target.load({ bytes }, signal);
    } catch (error) {
      // The game can cancel it too, and then the user must be told.
      if (isCancellation(error) && !signal.aborted) panel.say({ tone: 'error', text: messageOf(error) });
      throw error;
    } finally {
      listening.unsubscribe();
    }
  }
  await panel.attempt(async () => {
    await withProgress(panel, `Loading ${name}`, load);
    await target.seek({ frame });
    showFile(panel, undefined);
  });
  panel.isLoading = false;
}

/** Saves the history, or one branch. */
export async function save(panel: Panel, branch?: BranchInfo): Promise<void> {
  // A server sends one file at a time, and the pieces of two would be mixed.
  if (panel.isSaving) return;
  panel.isSaving = true;
  await panel.attempt(async (inspector) => {
    const bytes = await withProgress(panel, 'Saving the recording', (signal, onProgress) => {
      const listening = inspector.status$.subscribe(({ saveProgress = 0 }) => onProgress(saveProgress));
      return inspector.save({ branch: branch?.id }, signal).finally(() => listening.unsubscribe());
    });
    await nextTurn();
    downloadRecording(
      bytes,
      branch && datedFileName(branch.name?.replace(/[^\p{L}\p{N}]+/gu, '-') ?? `branch-${branch.id}`),
    );
    if (branch || panel.status?.game?.unrecorded !== 'edits') return;
    const text =
      'The file lacks the edits of this pause, since no frame holds them yet. They are still in the game: play on, and save again.';
    panel.say({ tone: 'info', text, frame: panel.status.frame });
  });
  panel.isSaving = false;
  panel.changed();
}

export async function offerPreviousRun(panel: Panel): Promise<void> {
  // Where storage is refused, no flight recorder has stored a run either.
  const run = await previousRun({ crashed: true }).catch(() => undefined);
  if (!run?.crash || run.savedAt === panel.settings.dismissedRun) return;
  const onDismiss = (): void => {
    panel.offer = undefined;
    panel.set({ dismissedRun: run.savedAt });
  };
  const show = async (): Promise<void> => {
    await openFile(panel, new File([run.bytes], 'The previous run'));
    onDismiss();
  };
  panel.offer = {
    tone: 'error',
    text: `An earlier run crashed at frame ${run.crash.frame}. ${run.crash.name}: ${run.crash.message}`,
    actions: [
      { label: 'Open it', run: () => void show() },
      { label: 'Save it', run: () => downloadRecording(run.bytes) },
    ],
    onDismiss,
  };
  panel.changed();
}
