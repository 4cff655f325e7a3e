import { messageOf } from '../base/errors.js';
import { downloadRecording } from '../browser/download.js';
import { previousRun } from '../browser/runs.js';
import { inspectRecording, savedBytes, toBase64 } from '../inspector/index.js';
import { nextTask, nextTurn } from '../inspector/real-timers.js';
import { runSliced, SLICE_MS } from '../inspector/slices.js';
import { openSteps } from '../recording/file/open.js';
import { isCancellation, type OpenFile, type Panel } from './model.js';
import { withProgress } from './work.js';

/** Loading holds the page until it is done, so its notice is given time to be drawn first. */
const PAINT_MS = 40;

async function read(panel: Panel, file: File): Promise<OpenFile | undefined> {
  const { name } = file;
  try {
    return await withProgress(panel, `Opening ${name}`, async (signal, onProgress) => {
      const bytes = new Uint8Array(await file.arrayBuffer());
      const history = await runSliced(openSteps(bytes, onProgress), SLICE_MS, () => signal.aborted);
      // Drawing it is work enough for a task.
      await nextTurn();
      return { name, bytes, history, inspector: inspectRecording(history) };
    });
  } catch (error) {
    if (!isCancellation(error)) panel.say({ tone: 'error', text: `${name} cannot be opened. ${messageOf(error)}` });
    return undefined;
  }
}

/** Shows a recording in place of the target, or with none the target again. */
export function showFile(panel: Panel, file: OpenFile | undefined): void {
  const old = panel.file;
  panel.file = file;
  panel.selected = panel.zoom = undefined;
  panel.anchors.clear();
  panel.say(undefined);
  old?.inspector.dispose();
}

export async function openFile(panel: Panel, file: File): Promise<void> {
  const opened = await read(panel, file);
  if (opened) showFile(panel, opened);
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

export function loadIntoGame(panel: Panel, { name, bytes }: OpenFile, frame: number): void {
  panel.say({ tone: 'busy', text: `Loading ${name}` });
  void panel.attempt(async () => {
    await nextTask(PAINT_MS);
    await panel.target.load({ base64: toBase64(bytes) });
    await panel.target.seek({ frame });
    showFile(panel, undefined);
  });
}

export async function save(panel: Panel): Promise<void> {
  // An inspector holds one file at a time, and the pieces of two would be mixed.
  if (panel.isSaving) return;
  panel.isSaving = true;
  await panel.attempt(async (inspector) => {
    const bytes = await withProgress(panel, 'Saving the recording', (signal, onProgress) => {
      // Listening also has the inspector keep the file between its pieces, should the panel be closed meanwhile.
      const listening = inspector.status$.subscribe(({ saveProgress = 0 }) => onProgress(saveProgress));
      return savedBytes(inspector, signal).finally(() => listening.unsubscribe());
    });
    await nextTurn();
    downloadRecording(bytes);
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
    await openFile(panel, new File([run.bytes as BlobPart], 'The previous run'));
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
