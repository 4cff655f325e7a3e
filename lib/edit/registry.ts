import { isObject } from '../base/check.js';
import { ownValue } from '../capture/classify/class-info.js';
import { Policy } from '../capture/classify/policy.js';
import type { LiveNodes } from '../rewind/internals.js';
import { classNameOf, liveKindOf, type Registry } from './live-reader.js';

const BY_REFERENCE = new Policy('scan', { opaque: (): boolean => true });

/** Finds live objects by their ids and classes. With recording off, it knows none. */
export class NodeRegistry implements Registry {
  constructor(private readonly nodes: LiveNodes | undefined) {}

  policyOf(object: object): Policy | undefined {
    return this.nodes?.policyOf(object);
  }

  valueWith(id: number): unknown {
    return this.node(id)?.value;
  }

  idOf(value: unknown): number | undefined {
    return this.nodes?.idOf(value);
  }

  node(id: number): { value: unknown; policy: Policy; path(): string } | undefined {
    const node = this.nodes?.find(id);
    return node && { ...node, policy: node.policy ?? BY_REFERENCE };
  }

  /** An object of the game's whose class has this name. */
  instanceOf(className: string): object | undefined {
    for (const object of this.nodes?.objects() ?? [])
      if (liveKindOf(object) === 'object' && classNameOf(object) === className) return object;
    return undefined;
  }

  /** The prototype of a class of this name that the `names` option holds. */
  prototypeOf(className: string): object | undefined {
    for (const type of this.nodes?.namedValues() ?? []) {
      const prototype = typeof type === 'function' && type.name === className && ownValue(type, 'prototype');
      if (isObject(prototype)) return prototype;
    }
    return undefined;
  }
}
