import { messageOf } from '../base/errors.js';
import type { SaveStorage } from './save-storage.js';

/** No save can clash with this, since a save's name starts with a letter or a digit. */
const FILE = '.console.json';
const MAX_HISTORY = 200;

/** The history and the aliases. They are read on first use, and written with each change. */
export class ConsoleHistory {
  private kept: { history: string[]; aliases: Map<string, string> } | undefined;
  private isUnsaved = false;

  constructor(private readonly storage: SaveStorage) {}

  get history(): readonly string[] {
    return this.load().history;
  }

  /** By lower-case name. */
  get aliases(): ReadonlyMap<string, string> {
    return this.load().aliases;
  }

  remember(line: string): void {
    this.change(({ history }) => {
      if (history.at(-1) !== line) history.push(line);
      history.splice(0, history.length - MAX_HISTORY);
    });
  }

  /** Without `text`, removes it. Returns the reason if the change could not be stored. */
  setAlias(name: string, text?: string): string | undefined {
    return this.change(({ aliases }) => (text === undefined ? aliases.delete(name) : aliases.set(name, text)));
  }

  private change(action: (kept: NonNullable<ConsoleHistory['kept']>) => unknown): string | undefined {
    // Another match or tab may have written since.
    if (!this.isUnsaved) this.kept = undefined;
    const kept = this.load();
    action(kept);
    try {
      const json = { aliases: Object.fromEntries(kept.aliases), history: kept.history };
      this.storage.write(FILE, `${JSON.stringify(json, undefined, 2)}\n`);
      this.isUnsaved = false;
      return undefined;
    } catch (error) {
      this.isUnsaved = true;
      return messageOf(error);
    }
  }

  private load(): NonNullable<ConsoleHistory['kept']> {
    if (this.kept) return this.kept;
    const isText = (value: unknown): value is string => typeof value === 'string';
    try {
      const { history, aliases } = JSON.parse(this.storage.read(FILE)!) as { history: unknown[]; aliases: object };
      const pairs = Object.entries(aliases).filter((pair): pair is [string, string] => isText(pair[1]));
      return (this.kept = { history: history.filter(isText), aliases: new Map(pairs) });
    } catch {
      // A first run, no storage, or a damaged file: the console works without.
      return (this.kept = { history: [], aliases: new Map() });
    }
  }
}
