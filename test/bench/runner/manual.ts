// Puts a run's figures into docs/performance.md, between each `<!-- bench NAME -->` and the `<!-- end -->` after it.
import { readFileSync, writeFileSync } from 'node:fs';

const MANUAL = 'docs/performance.md';
const BLOCK = /(<!-- bench (\S+) -->)[^]*?(<!-- end -->)/g;

/** A block whose name is not in `blocks` stays as it is. */
export function fillBlocks(markdown: string, blocks: ReadonlyMap<string, readonly string[]>): string {
  return markdown.replace(BLOCK, (old: string, opening: string, name: string, closing: string): string =>
    blocks.has(name) ? [opening, ...blocks.get(name)!.filter(Boolean), closing].join('\n\n') : old,
  );
}

export function writeManual(blocks: ReadonlyMap<string, readonly string[]>): void {
  writeFileSync(MANUAL, fillBlocks(readFileSync(MANUAL, 'utf8'), blocks));
}
