import { formatPath, hasWildcard, type Path } from '../base/path.js';
import { hasParts, inline, partsOf, printable } from './format.js';
import type { Paths } from './paths.js';
import type { Watched } from './types.js';

const MAX_ROWS_A_WATCH = 40;

/** Paths to keep on screen. They are read when the screen asks, so a tick does nothing for them. */
export class Watches {
  readonly all = new Map<string, { path: Path; isFlat: boolean }>();

  constructor(private readonly paths: Paths) {}

  add(path: Path, isFlat: boolean): Watched[] {
    this.all.set(formatPath(path), { path, isFlat });
    return this.rowsOf(path, isFlat);
  }

  read(): Watched[] {
    return [...this.all.values()].flatMap(({ path, isFlat }) => this.rowsOf(path, isFlat));
  }

  clear(): void {
    this.all.clear();
  }

  private rowsOf(path: Path, isFlat: boolean): Watched[] {
    const { reader } = this.paths.state;
    const name = formatPath(path);
    try {
      const refs = this.paths.at(path, MAX_ROWS_A_WATCH + 1);
      const shown = refs.flatMap((ref) =>
        isFlat && hasParts(ref) ? partsOf(reader, ref, MAX_ROWS_A_WATCH + 1).parts : ref,
      );
      const rows = shown.slice(0, MAX_ROWS_A_WATCH).map((ref) => ({
        path: isFlat || hasWildcard(path) ? reader.pathOf(ref) : name,
        text: printable(inline(reader, ref, 2, true)),
      }));
      if (shown.length > rows.length) rows.push({ path: name, text: '…' });
      return rows.length > 0 ? rows : [{ path: name, text: '(empty)' }];
    } catch {
      // An entity may be gone for now, and back after a seek.
      return [{ path: name, text: '(missing)' }];
    }
  }
}
