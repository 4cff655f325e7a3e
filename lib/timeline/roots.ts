import { A_BOOLEAN, A_FUNCTION, checkArgument, checkOptions, isObject, type Rule } from '../base/check.js';
import { describe, messageOf, TickbackError } from '../base/errors.js';
import { Hooks } from '../base/hooks.js';
import { rewrittenCode } from '../base/rewritten.js';
import { type BindOptions, Policy, type TrackOptions } from '../capture/classify/policy.js';
import { COPIES, copyInto } from '../capture/copy.js';
import { proxyFor } from '../capture/observe/proxy.js';
import { type Binding, Root } from '../capture/root.js';
import { CodeRoots } from './code-roots.js';
import { SetupLog } from './load/setup-log.js';

const A_NAME: Rule = [(value) => typeof value === 'string' && value !== '', 'a name such as "game"'];
const AN_OBJECT: Rule = [isObject, 'an object, or use bind() for a lone value'];
const isKey = (key: unknown): boolean => ['string', 'number', 'symbol'].includes(typeof key);
const isNameable = (value: unknown): boolean => isObject(value) || typeof value === 'symbol';
export const SOME_NAMES: Rule = [
  (value) => isObject(value) && Object.values(value).every(isNameable),
  'an object of classes, functions, symbols and objects',
];
const ROOT_RULES = {
  ignore: [
    (value) => typeof value === 'function' || (Array.isArray(value) && value.every(isKey)),
    'a list of keys or a function',
  ],
  opaque: A_FUNCTION,
  claims: A_FUNCTION,
  compare: A_BOOLEAN,
  harmless: A_FUNCTION,
  afterRestore: A_FUNCTION,
  names: SOME_NAMES,
} satisfies Record<string, Rule>;
const TRACK_RULES: Record<keyof TrackOptions, Rule> = { ...ROOT_RULES, trackedOnly: A_BOOLEAN };
const BIND_RULES: Record<keyof BindOptions, Rule> = { ...ROOT_RULES, copy: A_BOOLEAN, immutable: A_BOOLEAN };

/** When a root is added or removed. */
export type LoopPhase = 'update' | 'replay' | 'pause' | 'between';

/**
 * The roots by name. The table is recorded and restored like any Map, which undoes what an update added or removed.
 * The game's other code is not run again after a rewind, so the roots that it added are put back at a resume.
 */
export class Roots {
  readonly table = new Map<string, Root>();
  readonly setup = new SetupLog();
  /** These let a tool bring a root up to date. */
  readonly beforeScan = new Hooks();
  /** Each binding's own getter, with no copy in between. */
  readonly getters = new WeakMap<object, () => unknown>();
  /** Undefined unless the game's code is rewritten. */
  readonly code: CodeRoots | undefined;
  /** These run before the game adds or removes a root. */
  readonly beforeChange = new Hooks();
  /** Added outside an update, and not untracked. */
  private readonly standing = new Map<string, Root>();
  private readonly addedByUpdate = new WeakSet<Root>();
  /** Put back at a resume. A game that only calls `record` may be about to add them again, and that is no error. */
  private readonly putBack = new WeakSet<Root>();
  /** Untracked in this pause, which no seek undoes. */
  private readonly dropped = new Set<Root>();
  /** The values of `names`. */
  private readonly givenNames: Set<string>;
  private readonly claimants: Policy[] = [];
  /** False until a root has had a binding or a claim. */
  private needsSampling = false;

  constructor(
    private readonly loopPhase: () => LoopPhase,
    private readonly names: Map<unknown, string>,
  ) {
    this.givenNames = new Set(names.values());
    const code = rewrittenCode();
    this.code =
      code &&
      new CodeRoots(
        code,
        (name) => this.table.has(name),
        (name, object, options) =>
          this.standing.set(
            name,
            this.put(new Root(name, object, new Policy('scan', options, name, this.claimants), options.afterRestore)),
          ),
      );
  }

  track<T extends object>(name: string, root: T, options?: TrackOptions): T {
    this.add(name, root, 'scan', options);
    return root;
  }

  proxy<T extends object>(name: string, root: T, options?: TrackOptions): T {
    const { policy } = this.add(name, root, 'watch', options);
    return proxyFor(root, policy, true) as T;
  }

  bind<T>(name: string, get: () => T, set: (value: T) => void, options?: BindOptions): void {
    this.checkName(name);
    checkArgument(`The getter of ${describe(name)}`, get, A_FUNCTION);
    checkArgument(`The setter of ${describe(name)}`, set, A_FUNCTION);
    checkOptions('bind', options, BIND_RULES);
    this.addNames(options?.names);
    this.beforeChange.run();
    const isCopy = options?.copy ?? false;
    const rules = {
      what: `The value of ${describe(name)}`,
      keeps: (object: object): boolean => this.names.has(object),
      isInput: false,
    };
    let copy: unknown;
    const sample = isCopy ? (): unknown => (copy = copyInto(copy, get(), rules)) : get;
    const binding = { sample, set: set as (value: unknown) => void, isCopy };
    const copies =
      options?.compare === false ? new Policy('copy', { opaque: COPIES.opaque, compare: false }, name) : COPIES;
    const policy = isCopy
      ? copies
      : new Policy(options?.immutable ? 'immutable' : 'scan', options, name, this.claimants);
    this.getters.set(this.put(new Root(name, undefined, policy, options?.afterRestore, binding)), get);
  }

  untrack(name: string): void {
    const root = this.table.get(name) ?? this.standing.get(name);
    if (!root) {
      const names = [...this.table.keys()].map(describe).join(', ') || 'none';
      throw new TickbackError('UNKNOWN_ROOT', `There is no root named ${describe(name)}. The roots are: ${names}.`);
    }
    this.beforeChange.run();
    this.table.delete(name);
    this.setup.removeRoot(root);
    if (this.loopPhase() !== 'replay') this.standing.delete(name);
    if (this.loopPhase() === 'pause') this.dropped.add(root);
  }

  /** Asks each binding for its value, and notes which roots claim objects now. Call it before a scan. */
  sample(): void {
    this.beforeScan.run();
    if (this.loopPhase() !== 'replay') this.code?.sample();
    this.sampleBindings();
  }

  /** The same, but code that has been loaded since the last frame is left for the next. */
  sampleBindings(): void {
    if (!this.needsSampling) return;
    let count = 0;
    for (const root of this.table.values()) {
      if (root.policy.claims) this.claimants[count++] = root.policy;
      if (root.binding) sampleRoot(root, root.binding);
    }
    this.claimants.length = count;
  }

  /** Call it when the game goes live. */
  resume(): void {
    this.code?.resume();
    for (const root of this.dropped) if (this.table.get(root.name) === root) this.table.delete(root.name);
    this.dropped.clear();
    for (const [name, root] of this.standing) {
      if (this.table.has(name)) continue;
      this.table.set(name, root);
      this.putBack.add(root);
    }
  }

  clear(): void {
    for (const root of this.standing.values()) this.setup.removeRoot(root);
    this.table.clear();
    this.standing.clear();
    this.dropped.clear();
  }

  private add(name: string, object: object, mode: 'scan' | 'watch', options: TrackOptions | undefined): Root {
    this.checkName(name);
    checkArgument(`The root ${describe(name)}`, object, AN_OBJECT);
    checkOptions(mode === 'scan' ? 'track' : 'proxy', options, TRACK_RULES);
    this.addNames(options?.names);
    this.beforeChange.run();
    return this.put(
      new Root(
        name,
        object,
        new Policy(options?.trackedOnly ? 'fixed' : mode, options, name, this.claimants),
        options?.afterRestore,
      ),
    );
  }

  private addNames(names: TrackOptions['names'] = {}): void {
    const added = Object.entries(names).filter(([, value]) => !this.names.has(value));
    const taken = added.find(([name]) => this.givenNames.has(name))?.[0];
    if (taken)
      throw new TickbackError(
        'NAME_TAKEN',
        `The names option already gives ${describe(taken)} to something else. Choose another name.`,
      );
    for (const [name, value] of added) {
      this.names.set(value, name);
      this.givenNames.add(name);
    }
  }

  private put(root: Root): Root {
    this.needsSampling ||= root.binding !== undefined || root.policy.claims !== undefined;
    if (root.policy.claims) this.claimants.push(root.policy);
    this.table.set(root.name, root);
    if (this.loopPhase() !== 'replay') this.standing.delete(root.name);
    if (this.isUpdating()) this.addedByUpdate.add(root);
    else this.standing.set(root.name, root);
    this.setup.addRoot(root, this.isUpdating());
    return root;
  }

  private isUpdating(): boolean {
    return this.loopPhase() === 'update' || this.loopPhase() === 'replay';
  }

  private checkName(name: string): void {
    checkArgument("A root's name", name, A_NAME);
    const holder = this.table.get(name);
    const standing = this.standing.get(name);
    const isHeld = standing && !this.putBack.has(standing) && (holder === standing || !this.isUpdating());
    if (isHeld || (holder && this.addedByUpdate.has(holder))) {
      const message = `There is already a root named ${describe(name)}. Choose another name, or untrack that one first.`;
      throw new TickbackError('NAME_TAKEN', message, { path: name });
    }
  }
}

function sampleRoot(root: Root, binding: Binding): void {
  try {
    root.value = binding.sample();
  } catch (error) {
    if (error instanceof TickbackError) throw error;
    const message = `The getter of ${describe(root.name)} threw, so this frame was not stored: ${messageOf(error)}. Mend it, or untrack it.`;
    throw new TickbackError('BINDING_FAILED', message, { path: root.name, cause: error });
  }
}
