import { messageOf } from '../base/errors.js';
import { downloadRecording } from '../browser/download.js';
import { previousRun } from '../browser/runs.js';
import { inspectRecording, savedBytes, toBase64 } from '../inspector/index.js';
import { readRecording } from '../recording/file/read.js';
import type { OpenFile, Panel } from './model.js';

function open(name: string, bytes: Uint8Array): OpenFile {
  return { name, bytes, inspector: inspectRecording(readRecording(bytes)) };
}

async function read(panel: Panel, file: File): Promise<OpenFile | undefined> {
  try {
    return open(file.name, new Uint8Array(await file.arrayBuffer()));
  } catch (error) {
    panel.say({ tone: 'error', text: `${file.name} cannot be opened. ${messageOf(error)}` });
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

export function loadIntoGame(panel: Panel, { bytes }: OpenFile, frame: number): void {
  void panel.attempt(async () => {
    await panel.target.load({ base64: toBase64(bytes) });
    await panel.target.seek({ frame });
    showFile(panel, undefined);
  });
}

export function save(panel: Panel): void {
  void panel.attempt(async (inspector) => downloadRecording(await savedBytes(inspector)));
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
