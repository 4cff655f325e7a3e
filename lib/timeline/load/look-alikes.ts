import { warn } from '../../base/errors.js';
import type { Task } from '../../base/task.js';
import { ClassInfo, isClass } from '../../capture/classify/class-info.js';
import { constructorOf, fingerprintOf } from '../../capture/classify/fingerprint.js';
import { Layout } from '../../capture/classify/layout.js';
import { Accessor } from '../../capture/classify/properties.js';
import { describeExternal as slotsOf, isA } from '../../capture/scan/write-node.js';
import { sourceOf } from '../../capture/source/facts.js';
import type { FrameView } from '../../recording/frame-view.js';
import type { ValueRef } from '../../recording/query/value-ref.js';
import { describeExternal } from '../../store/detach.js';
import { External, hasShape, Kind } from '../../store/format.js';
import { Node } from '../../store/node-reader.js';
import { isFrozen, isWritten } from './by-value.js';
import { capturedBy } from './captured-variables.js';
import { describeDoubts, type Doubt } from './doubt.js';
import type { FileLayouts } from './file-layouts.js';
import { Findings } from './findings.js';
import { type Holders, holdersIn } from './holders.js';
import type { Matcher } from './matcher.js';

const NAME_IT = 'in the names option of createRewind, in the game that records too';

/** What may be wrong, and the remedy. A load warns of those that are `likely`. The others wait for a replay to differ. */
const REASONS = {
  closure: {
    isLikely: true,
    text: `matched by path, but may be a closure over other values than the recorded one. Keep its variables in fields, or if it is always the same, list it ${NAME_IT}.`,
  },
  function: {
    isLikely: false,
    text: `matched by path, and its captured variables are not in the file. If it is always the same, list it ${NAME_IT}.`,
  },
  type: {
    isLikely: true,
    text: `its prototype was matched by path, but may not be the recorded one. List the prototype or its class ${NAME_IT}.`,
  },
  assets: { isLikely: true, text: `matched by path, but the game has others like it. List each ${NAME_IT}.` },
  asset: { isLikely: false, text: `matched by path, and its contents are not in the file. List it ${NAME_IT}.` },
  shared: {
    isLikely: true,
    text: `looks like a shared constant, and was overwritten with the file's values. Freeze each constant, or list it ${NAME_IT}.`,
  },
  overwritten: {
    isLikely: false,
    text: `never changes, and was overwritten with the file's values. If it is a constant, list it ${NAME_IT}.`,
  },
  copied: {
    isLikely: false,
    text: `never changes, and was rebuilt. If it is a constant that the game compares by identity, list it ${NAME_IT}.`,
  },
  unlocked: {
    isLikely: true,
    text: 'was frozen or sealed during the recording, and is left open so that earlier frames can be restored. Freeze it before it is first recorded.',
  },
} as const;

type Reason = keyof typeof REASONS;

/** Notes where a load has matched, or rebuilt, what may only look like the recorded thing. */
export class LookAlikes {
  private readonly findings = new Findings<Reason>();
  private readonly checked = new Set<unknown>();
  /** How many of the game's functions have each source, and how many of its opaque objects each class. */
  private readonly counts = new Map<string, number>();

  constructor(
    private readonly matcher: Matcher,
    private readonly layouts: FileLayouts,
    private readonly names: ReadonlyMap<unknown, string>,
  ) {
    for (const leaf of matcher.present.nodes.leaves.keys()) {
      const key = likenessOf(leaf);
      if (key !== undefined) this.counts.set(key, (this.counts.get(key) ?? 0) + 1);
    }
  }

  /** For an External node of the current frame that has its live value. */
  checkExternal(node: Node): void {
    const { file, values } = this.matcher;
    const value = values.get(node.id);
    if (this.checked.has(value) || this.names.has(value)) return;
    this.checked.add(value);
    const doubt = this.doubtAbout(node, value);
    if (doubt) this.findings.add(node, doubt, describeExternal(file, node));
  }

  noteUnlocked(node: Node): void {
    this.findings.add(node, 'unlocked', '');
  }

  /** Looks for constants among the objects of the current frame. */
  *checkConstants(view: FrameView): Task<void> {
    const { file, steadiness } = this.matcher;
    for (const [node, holders] of yield* holdersIn(file)) {
      if (!steadiness.isSteady(node.id) || this.checked.has(node.id) || !isWritten(file, node)) continue;
      this.checked.add(node.id);
      const doubt = file.shape(node).givenName === undefined ? this.doubtAboutConstant(node, holders) : undefined;
      if (doubt) yield this.findings.add(node, doubt, '');
    }
    yield* this.locate(view);
  }

  /** Finds the paths of what was noted in the current frame. */
  locate(view: FrameView): Task<void> {
    return this.findings.locate(view, (doubt, ref) => this.review(doubt, ref));
  }

  /** Warns of what is likely to be wrong. */
  warn(): void {
    const lines = describeDoubts(this.doubts((reason) => REASONS[reason].isLikely));
    if (lines.length > 0) warn(`This load may not be exact:${lines.map((line) => `\n  ${line}`).join('')}`);
  }

  doubts(isWanted: (reason: Reason) => boolean = () => true): Doubt[] {
    const groups = this.findings.byCause().filter(([reason]) => isWanted(reason));
    return groups.map(([reason, group]) => ({
      text: REASONS[reason].text,
      places: group.map(({ path, node }) => ({ path, rebuilt: reason === 'copied' ? node : undefined })),
    }));
  }

  private doubtAbout(node: Node, value: unknown): Reason | undefined {
    const { type, givenName, fingerprint } = this.matcher.file.external(node);
    const hasTwins = (each: unknown): boolean => (this.counts.get(likenessOf(each) ?? '') ?? 0) > 1;
    if (type === External.Opaque) return hasTwins(value) ? 'assets' : 'asset';
    if (isA(value, ClassInfo)) {
      if (value.isBuiltIn || givenName !== undefined) return undefined;
      const isOtherObject =
        !constructorOf(value.prototype!) && fingerprint !== undefined && fingerprint !== fingerprintOf(value);
      return isOtherObject || this.matcher.externals.hasTwins(value) ? 'type' : undefined;
    }
    const functions = (isA(value, Accessor) ? [value.get, value.set] : [value]).filter(
      (each) => typeof each === 'function',
    );
    const captures = functions.map(capturedBy);
    if (!captures.includes('values') && !captures.includes('objects')) return undefined;
    const isAnonymous = type === External.Function && this.matcher.file.external(node).name === '';
    // A class nearly always names its base class and its module's constants, and is seldom made twice.
    const holdsValues = captures.includes('values') && !isClass(value);
    return holdsValues || isAnonymous || hasTwins(value) ? 'closure' : 'function';
  }

  private doubtAboutConstant(node: Node, { key, sameKeyCount }: Holders): Reason | undefined {
    const { file, values, liveHolders } = this.matcher;
    const fields = Array.from({ length: file.fieldCount(node) }, (_, index) => file.slotOf(node, index));
    // A list's member that has parts of its own is more likely an entity that stands still.
    const isEntity = key === undefined && fields.some((field) => field instanceof Node && hasShape(file.kind(field)));
    const describesKind = !isEntity && fields.some((field) => typeof field === 'string');
    if (!values.has(node.id)) return describesKind || sameKeyCount > 1 || isFrozen(file, node) ? 'copied' : undefined;
    const partner = this.matcher.partnerOf(node);
    if (!partner || this.matcher.isRoot(values.get(node.id)) || file.kind(node) !== Kind.Object) return undefined;
    if (!differInValues(this.matcher, node, partner)) return undefined;
    if (sameKeyCount > 1 || (liveHolders.get(partner)?.sameKeyCount ?? 0) > 1) return 'shared';
    return describesKind || sameKeyCount > 0 ? 'overwritten' : undefined;
  }

  /** An adapter answers for its engine's objects. A closure in one of those may still be the game's own. */
  private review(doubt: Reason, { value, parent }: ValueRef): Reason | undefined {
    const { file, values } = this.matcher;
    const node = value as Node;
    const owner = (file.kind(node) === Kind.External ? parent?.value : node) as Node | undefined;
    const policy = owner && this.layouts.layoutOf(owner).policy;
    if (!policy || (!policy.harmless && !policy.claims && policy.isCompared)) return doubt;
    const code = doubt === 'closure' && policy.isCompared ? values.get(node.id) : undefined;
    return typeof code === 'function' && capturedBy(code) === 'values' && !policy.harmless?.(code)
      ? 'function'
      : undefined;
  }
}

/** Text that is the same for values that a load cannot tell apart. */
function likenessOf(value: unknown): string | undefined {
  if (typeof value === 'function') return sourceOf(value);
  if (typeof value !== 'object' || value === null || isA(value, Layout)) return undefined;
  const [type, name] = slotsOf(value, new Map());
  return type === External.Opaque ? `opaque ${name}` : undefined;
}

/** Whether a field that both objects have holds another primitive value in each. */
function differInValues({ file, live }: Matcher, node: Node, partner: Node): boolean {
  const liveKeys = live.shape(partner).keys;
  return file.shape(node).keys.some((key, index) => {
    const [value, liveIndex] = [file.slotOf(node, index), liveKeys.indexOf(key)];
    return liveIndex >= 0 && typeof value !== 'object' && !Object.is(value, live.slotOf(partner, liveIndex));
  });
}
