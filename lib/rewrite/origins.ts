import { posix } from 'node:path';
import { AnyMap, originalPositionFor, type SectionedSourceMapInput, type TraceMap } from '@jridgewell/trace-mapping';
import { isIdentifier } from '../base/path.js';
import { type Node, startOf } from './syntax.js';

export interface Origin {
  readonly file: string;
  readonly line: number;
  readonly name: string | undefined;
}

/** A library that lies among the game's own files, such as `vendor/phaser.min.js`, counts as a package. */
const LIBRARY_FILE =
  /(?:^|\/)(three|pixi|phaser|babylon|kaplay|kaboom|littlejs|excalibur|matter|planck|gsap|howler|jquery)(?:[.-](?:[\d.]+|min|esm|es|module|core|release|legacy|arcade-physics))*\.m?js$/;
/** A shorter file of such a name is the game's own wrapper. */
const MIN_LIBRARY_LENGTH = 30_000;

/** Where a piece of the code came from, by its source map if it has one. */
export class Origins {
  readonly file: string;
  readonly map: TraceMap | undefined;
  private lineStarts: number[] | undefined;

  /** Throws for a map that cannot be read. */
  constructor(
    private readonly code: string,
    file: string,
    inputMap?: string | object,
  ) {
    const library = !isDependency(file) && code.length > MIN_LIBRARY_LENGTH && LIBRARY_FILE.exec(file);
    this.file = library ? `node_modules/${library[1]}/${posix.basename(file)}` : file;
    this.map = inputMap ? new AnyMap(inputMap as SectionedSourceMapInput) : undefined;
  }

  /** Where the code belongs that the map says nothing of. In a game's bundle, that is the bundler's own. */
  get unmappedFile(): string {
    const isBundle = this.map !== undefined && this.map.sources.length > 1 && !isDependency(this.file);
    return isBundle ? `node_modules/bundler/${posix.basename(this.file)}` : this.file;
  }

  of(node: Node): Origin {
    const position = this.positionOf(startOf(node));
    const found = this.map && originalPositionFor(this.map, position);
    if (!found?.source) return { file: this.unmappedFile, line: position.line, name: undefined };
    // A file that was compiled by itself keeps the name that it was asked for by.
    const isBundle = this.map!.sources.length > 1 || stem(found.source) !== stem(this.file);
    const name = found.name && isIdentifier(found.name.replace(/^#/, '')) ? found.name : undefined;
    return { file: isBundle ? this.pathOf(found.source) : this.file, line: found.line, name };
  }

  private pathOf(source: string): string {
    const path = posix.normalize(source.replace(/^[\w-]+:\/\/[^/]*/, '').replaceAll('\\', '/'));
    // A package's own map says nothing of the package.
    const isInPackage = isDependency(this.file) && !isDependency(path);
    const packageFolder = /^.*node_modules\/(?:@[^/]+\/)?[^/]+\//.exec(this.file)?.[0];
    return (isInPackage ? packageFolder : '') + path.replace(/^(?:\.*\/)+/, '');
  }

  private positionOf(offset: number): { line: number; column: number } {
    const starts = (this.lineStarts ??= [0, ...Array.from(this.code.matchAll(/\n/g), ({ index }) => index + 1)]);
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - starts[low] };
  }
}

export function isDependency(file: string): boolean {
  return file.includes('node_modules/');
}

function stem(path: string): string {
  return posix.parse(path).name;
}
