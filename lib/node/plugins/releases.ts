// Many an engine does not tell its version, but its package.json does.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rangeOf } from '../../engines/versions.js';
import { HOOKS } from '../../rewrite/runtime/hooks.js';
import { quote } from '../../rewrite/syntax.js';

const PACKAGE_FOLDER = /^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/]+(?=\/)/;

/** Tells the runtime the version of each package that has an adapter. */
export class Releases {
  private readonly statements = new Map<string, string>();

  constructor(private readonly root: string) {}

  /** What to add to the end of a file. Empty unless the file is an engine's. */
  statementFor(file: string): string {
    const folder = PACKAGE_FOLDER.exec(file)?.[0];
    if (folder && !this.statements.has(folder)) this.statements.set(folder, this.read(folder));
    return folder ? this.statements.get(folder)! : '';
  }

  private read(folder: string): string {
    try {
      const { name, version } = JSON.parse(readFileSync(join(this.root, folder, 'package.json'), 'utf8'));
      const isEngine = typeof version === 'string' && rangeOf(name) !== undefined;
      return isEngine ? `\n;typeof ${HOOKS}<"u"&&${HOOKS}.release(${quote(name)},${quote(version)});\n` : '';
    } catch {
      // A folder of that name that is no package. The engine's own signs are checked all the same.
      return '';
    }
  }
}
