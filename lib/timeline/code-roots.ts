import { PAGE_ROOT } from '../base/page-root.js';
import type { FileReport, RewrittenCode } from '../base/rewritten.js';
import type { TrackOptions } from '../capture/classify/policy.js';
import { type EngineRules, engines } from '../capture/hidden/engines.js';
import { noteRooted } from '../capture/hidden/prototypes.js';
import { type Field, fieldFor, Scope, scopeFor } from '../capture/hidden/scope.js';
import { Variable } from '../capture/hidden/variable.js';

type Folder = Record<string, unknown>;

const PACKAGE = /^.*node_modules\/(?:\.vite\/deps\/)?((?:@[^/]+\/)?[^/]+?)(?:\.[cm]?js$|\/)/;

const fieldsByReport = new WeakMap<FileReport, Field[]>();
const globalsByName = new Map<string, Variable>();

/**
 * The roots that a rewind gains from rewritten code: `files` and `packages` with the variables of each file, `globals`,
 * and `loop` with the variables that the update closes over. Each is added when it first has something to hold.
 */
export class CodeRoots {
  /** What each folder should hold. A restore takes out what was loaded after its frame, and that is not loaded again. */
  private readonly folders = new Map<string, { object: Folder; entries: Map<string, unknown> }>();
  private readonly files = new Map<string, { key: string; fields: Field[] }>();
  private readonly declared = new Set<string>();
  /** The globals that some file reads, and that do not exist yet. */
  private readonly awaited = new Set<string>();
  private readonly rootNames = new Map<string, string>();
  private reportCount = 0;
  private update: object | undefined;
  private engines: EngineRules | undefined;

  /** `addRoot` replaces a root of that name. */
  constructor(
    private readonly code: RewrittenCode,
    private readonly isTaken: (name: string) => boolean,
    private readonly addRoot: (name: string, root: object, options: TrackOptions) => void,
  ) {}

  /** Call it once, with the rewind that these roots belong to. */
  start(rewind: object): void {
    this.engines = engines.rulesFor?.(rewind, () => this.isTaken(PAGE_ROOT));
  }

  noteUpdate(update: object): void {
    this.update = update;
  }

  /** Whether `sample` has anything to take in. */
  get hasNews(): boolean {
    if (this.update !== undefined || this.reportCount < this.code.reports.length) return true;
    for (const name of this.awaited) if (Object.hasOwn(globalThis, name)) return true;
    return false;
  }

  /** Takes in what has been loaded since the last call. Call it before a scan. */
  sample(): void {
    const { code, update } = this;
    code.isRecorded = true;
    if (this.reportCount < code.reports.length) this.addReports(code.reports.slice(this.reportCount));
    this.reportCount = code.reports.length;
    this.engines?.sample((name, object) => this.root(name, object));
    for (const name of this.awaited) if (Object.hasOwn(globalThis, name)) this.addGlobal(name);
    this.update = undefined;
    const scope = update && code.scopeOf(update);
    if (scope) this.root('loop', scopeFor(scope));
  }

  /** Call it when the game goes live. */
  resume(): void {
    for (const { object, entries } of this.folders.values())
      for (const [key, value] of entries) if (object[key] !== value) define(object, key, value);
  }

  private addReports(reports: readonly FileReport[]): void {
    const changed = new Set<string>();
    for (const report of reports) {
      for (const name of report.declares ?? []) this.declared.add(name);
      const fields = fieldsByReport.get(report) ?? report.variables?.().map(fieldFor) ?? [];
      if (fields.length === 0) continue;
      fieldsByReport.set(report, fields);
      const values = fields.map(valueOf);
      for (const value of values) noteRooted(value);
      const packageName = PACKAGE.exec(report.file)?.[1];
      this.engines?.search(values, packageName);
      if (this.engines?.isEngine(packageName)) continue;
      const file = this.files.get(report.file) ?? { key: '', fields: [] };
      this.files.set(report.file, { ...file, fields: [...file.fields, ...fields] });
      changed.add(report.file);
    }
    for (const path of changed) this.addFile(path);
    for (const { reads = [], writes = [] } of reports) {
      for (const name of writes) this.addGlobal(name);
      for (const name of reads) if (this.isGamesGlobal(name)) this.awaited.add(name);
    }
  }

  /** A file goes by its name without the extension, or by its folder's if that is `index`, or else by its path. */
  private addFile(path: string): void {
    const file = this.files.get(path)!;
    const inPackage = PACKAGE.exec(path);
    const folder = inPackage ? `packages/${inPackage[1]}` : 'files';
    const parts = path.replace(/\.\w+$/, '').split('/');
    const short = parts.at(-1) === 'index' && !inPackage ? (parts.at(-2) ?? 'index') : parts.at(-1)!;
    file.key ||= this.folders.get(folder)?.entries.has(short) ? path.slice(inPackage?.[0].length) || path : short;
    // Its data comes before its classes and functions.
    const isCode = (field: Field): number => Number(typeof valueOf(field) === 'function');
    this.put(folder, file.key, new Scope([...file.fields].sort((a, b) => isCode(a) - isCode(b))));
  }

  private isGamesGlobal(name: string): boolean {
    return !this.code.isPlatformGlobal(name) && !this.declared.has(name) && name !== 'Tickback';
  }

  private addGlobal(name: string): void {
    this.awaited.delete(name);
    if (!this.isGamesGlobal(name)) return;
    if (!globalsByName.has(name)) globalsByName.set(name, globalVariable(name));
    noteRooted(globalsByName.get(name)!.current);
    if (!this.engines?.isEngine(name)) this.put('globals', name, globalsByName.get(name));
  }

  /** `path` is a root's name, or `packages/` and a package's. */
  private put(path: string, key: string, value: unknown): void {
    let folder = this.folders.get(path);
    if (!folder) {
      this.folders.set(path, (folder = { object: {}, entries: new Map() }));
      const slash = path.indexOf('/');
      if (slash < 0) this.root(path, folder.object);
      else this.put(path.slice(0, slash), path.slice(slash + 1), folder.object);
    }
    folder.entries.set(key, value);
    define(folder.object, key, value);
  }

  /** A root of the game's own keeps its name. */
  private root(wanted: string, object: object): void {
    let name = this.rootNames.get(wanted) ?? wanted;
    if (!this.rootNames.has(wanted)) while (this.isTaken(name)) name += '_';
    this.rootNames.set(wanted, name);
    this.addRoot(name, object, this.options());
  }

  private options(): TrackOptions {
    const { code } = this;
    const { claims, opaque, ...others } = this.engines?.options ?? {};
    // Restoring the bytes alone would leave them at odds with the instance's globals and its size.
    const isWasm = (value: object): boolean => code.isWasmMemory(ArrayBuffer.isView(value) ? value.buffer : value);
    return {
      ...others,
      // A closure's variables are the game's, even if the page's table of timers is the first to reach that closure.
      claims: (value) => value instanceof Scope || (claims?.(value) ?? false),
      opaque: (value) => isWasm(value) || (opaque?.(value) ?? false),
    };
  }
}

function valueOf([, value]: Field): unknown {
  return value instanceof Variable ? value.current : value;
}

function define(object: object, key: string, value: unknown): void {
  Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
}

/** One that does not exist reads as undefined, and a restore of that deletes it. */
function globalVariable(name: string): Variable {
  return new Variable(
    () => Object.getOwnPropertyDescriptor(globalThis, name)?.value,
    (value) =>
      (value === undefined && Reflect.deleteProperty(globalThis, name)) || Reflect.set(globalThis, name, value),
  );
}
