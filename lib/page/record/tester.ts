// What a tester's build can do with its log.
import { datedFileName, download } from '../../base/download.js';
import { TickbackError, warn } from '../../base/errors.js';
import { listen } from '../../base/host.js';
import { logFile } from '../log/file.js';
import { Line } from '../log/format.js';
import type { Installation } from './install.js';
import { LogKeeper } from './keep.js';
import { checkRecordOptions, type RecordOptions } from './options.js';

export type FileBytes = ReturnType<Uint8Array['slice']>; // Uint8Array<ArrayBuffer>, which TypeScript before 5.7 cannot read.

/** A page has one, however many copies of tickback it loads. */
export function testerOf(installation: Installation): Tester {
  return (installation.tester ??= new Tester(installation)) as Tester;
}

export class Tester {
  private hotkey: string | false = 'F8';
  private readonly keeper: LogKeeper | undefined;

  /** A replay keeps no log. */
  constructor(private readonly installation: Installation) {
    const { recorder } = installation;
    if (!recorder.player) this.keeper = new LogKeeper(recorder);
    listen<KeyboardEvent>(window, 'keydown', (event) => this.onKey(event), { capture: true });
  }

  configure(options: RecordOptions): void {
    checkRecordOptions(options);
    const { log, secrets, player } = this.installation.recorder;
    const { exclude = {}, maxBytes = log.maxBytes, hotkey = this.hotkey } = options;
    secrets.add(exclude);
    log.maxBytes = maxBytes;
    this.hotkey = hotkey;
    for (const name of ['build', 'label'] as const) if (options[name]) log.write([Line.Fact, name, options[name]]);
    if (options.build) player?.noticeBuild(options.build);
  }

  save(): Promise<FileBytes> {
    const { recorder, noteLoads } = this.installation;
    noteLoads();
    return recorder.requests.gate('save', () => this.fileOf(recorder.text()));
  }

  previous(): Promise<FileBytes | undefined> {
    const work = async (): Promise<FileBytes | undefined> => {
      const text = await this.keeper?.previous();
      return text ? this.fileOf(text) : undefined;
    };
    return this.installation.recorder.requests.gate('save', work);
  }

  /** The callback is no part of the game: a replay does not run it, or what it starts. */
  onCrash(callback: (file: FileBytes, error: unknown) => void): () => void {
    if (typeof callback !== 'function') throw new TickbackError('BAD_ARGUMENT', 'onCrash() needs a function.');
    const { recorder, noteLoads } = this.installation;
    const listener = (error: unknown): void =>
      recorder.requests.inTask(async () => {
        noteLoads();
        const file = await this.fileOf(recorder.text());
        recorder.beginUnseen(undefined);
        recorder.enter();
        callback(file, error);
      });
    recorder.crashListeners.push(listener);
    return () => void (recorder.crashListeners = recorder.crashListeners.filter((each) => each !== listener));
  }

  private async fileOf(text: string): Promise<FileBytes> {
    const deflated = new Blob([text]).stream().pipeThrough(new CompressionStream('deflate-raw'));
    const bytes = this.installation.recorder.muted(() => new Response(deflated).arrayBuffer());
    return logFile(new Uint8Array(await bytes));
  }

  private async onKey({ key, code, shiftKey, repeat }: KeyboardEvent): Promise<void> {
    if (repeat || (key !== this.hotkey && code !== this.hotkey)) return;
    const { recorder } = this.installation;
    const file = await recorder.muted(() => (shiftKey ? this.previous() : this.save()));
    if (file) recorder.muted(() => download(file, datedFileName(shiftKey ? 'previous' : 'game')));
    else warn('No earlier run of this page has been kept.');
  }
}
