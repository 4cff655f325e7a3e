import type { Layout } from '../capture/classify/layout.js';
import type { Policy } from '../capture/classify/policy.js';
import { Root } from '../capture/root.js';
import type { Nodes } from '../capture/scan/nodes.js';
import { pathOf } from '../recording/query/value-ref.js';
import { refOf } from '../recording/query/walk.js';
import type { Timeline } from './timeline.js';

export interface LiveNode {
  readonly value: unknown;
  /** Undefined for a value that is kept by reference. */
  readonly policy: Policy | undefined;
  /** The shortest path to it. Finding that takes a walk of the frame. */
  path(): string;
}

/** Ties the game's live objects to their nodes in the frame shown. */
export class LiveNodes {
  constructor(private readonly timeline: Timeline) {}

  policyOf(object: object): Policy | undefined {
    const { policies, objects } = this.nodes;
    return policies[objects.get(object) ?? 0];
  }

  idOf(value: unknown): number | undefined {
    const { objects, leaves, dictionary } = this.nodes;
    const handle = objects.get(value as object) ?? leaves.get(value);
    return handle === undefined ? undefined : dictionary.id(handle);
  }

  find(id: number): LiveNode | undefined {
    const { view, shownBranch, roots } = this.timeline;
    const node = view?.reader.find(id);
    if (!view || !node) return undefined;
    const { reader } = view;
    const live = (handle: number): unknown => shownBranch.liveValue(reader.dictionary, handle, view.frame);
    const value = live(node.handle);
    // These are the rewind's own.
    if (value instanceof Root || value === roots.table) return undefined;
    const layout = live(reader.dictionary.shape(node.handle)) as Layout | undefined;
    return { value, policy: layout?.policy, path: (): string => pathOf(reader, refOf(reader, node)) };
  }

  /** Every object that is recorded. */
  objects(): Iterable<object> {
    return this.nodes.objects.keys();
  }

  /** The values of the `names` option. */
  namedValues(): Iterable<unknown> {
    return this.timeline.recorder.settings.names.keys();
  }

  private get nodes(): Nodes {
    this.timeline.storeState();
    return this.timeline.shownBranch.capture.nodes;
  }
}
