import { isObject } from '../base/check.js';
import { ownValue } from '../capture/classify/class-info.js';
import type { Layout } from '../capture/classify/layout.js';
import { Policy } from '../capture/classify/policy.js';
import { Root } from '../capture/root.js';
import type { Nodes } from '../capture/scan/nodes.js';
import { pathOf } from '../recording/query/value-ref.js';
import { refOf } from '../recording/query/walk.js';
import type { Parts } from '../rewind/internals.js';
import { classNameOf, liveKindOf, type Registry } from './live-reader.js';

const BY_REFERENCE = new Policy('scan', { opaque: (): boolean => true });

export interface LiveNode {
  readonly value: unknown;
  readonly policy: Policy;
  /** The shortest path to it. It takes a walk of the frame. */
  path(): string;
}

/** Ties the live objects to their nodes in the frame shown. With recording off, it knows none. */
export class NodeRegistry implements Registry {
  constructor(private readonly parts: Parts | undefined) {}

  policyOf(object: object): Policy | undefined {
    const { nodes } = this;
    return nodes?.policies[nodes.objects.get(object) ?? 0];
  }

  valueWith(id: number): unknown {
    return this.node(id)?.value;
  }

  idOf(value: unknown): number | undefined {
    const { nodes } = this;
    const handle = nodes?.objects.get(value as object) ?? nodes?.leaves.get(value);
    return handle === undefined ? undefined : nodes!.dictionary.id(handle);
  }

  node(id: number): LiveNode | undefined {
    const timeline = this.parts?.timeline;
    const view = timeline?.view;
    const node = view?.reader.find(id);
    if (!timeline || !view || !node) return undefined;
    const { reader } = view;
    const live = (handle: number): unknown => timeline.shownBranch.liveValue(reader.dictionary, handle, view.frame);
    const layout = live(reader.dictionary.shape(node.handle)) as Layout | undefined;
    const value = live(node.handle);
    // These are the rewind's own.
    if (value instanceof Root || value === timeline.roots.table) return undefined;
    return { value, policy: layout?.policy ?? BY_REFERENCE, path: (): string => pathOf(reader, refOf(reader, node)) };
  }

  /** An object of the game's whose class has this name. */
  instanceOf(className: string): object | undefined {
    for (const object of this.nodes?.objects.keys() ?? [])
      if (liveKindOf(object) === 'object' && classNameOf(object) === className) return object;
    return undefined;
  }

  /** The prototype of a class of this name that the `names` option holds. */
  prototypeOf(className: string): object | undefined {
    for (const [type] of this.parts?.recorder.settings.names ?? []) {
      const prototype = typeof type === 'function' && type.name === className && ownValue(type, 'prototype');
      if (isObject(prototype)) return prototype;
    }
    return undefined;
  }

  private get nodes(): Nodes | undefined {
    return this.parts?.timeline.shownBranch.capture.nodes;
  }
}
