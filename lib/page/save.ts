import { deflateSync } from 'fflate';
import { pageAdapter } from './install.js';
import { logFile } from './log/file.js';
import type { FileBytes } from './record/tester.js';

/** The page's log as a file, with the state too where the page is attached. */
export function saveOfPage(): Promise<FileBytes> {
  const { attachment, recorder } = pageAdapter()!.page;
  const save = (): FileBytes =>
    attachment?.rewind.save() ?? logFile(deflateSync(new TextEncoder().encode(recorder.text())));
  // A game may call it from inside a frame.
  return recorder.requests.gate('save', () =>
    new Promise<void>((resolve) => recorder.requests.inTask(resolve)).then(() => recorder.muted(save)),
  );
}
