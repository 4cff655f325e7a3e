import { type Contents, EMPTY, withoutKeys } from './containers.js';
import type { ObservableType } from './library.js';

/** One of the store's objects, and the plain object that is recorded in its place. */
export interface Link {
  readonly type: ObservableType;
  readonly source: object;
  readonly mirror: object;
  /** What the mirror held when the adapter last read or wrote it. */
  mirrored: Contents;
  /** The last walk that reached it. */
  walk: number;
}

/** In place of a type's name, for an object that is recorded as itself. */
export const BY_REFERENCE = 'reference';

export type Ignore = (owner: object, key: PropertyKey) => boolean;

/** Finds the link of an object from either of its ends. */
export class Links {
  /** Also by the object under a proxy. */
  readonly bySource = new WeakMap<object, Link>();
  readonly byMirror = new WeakMap<object, Link>();
  /** Objects in the store that are recorded as themselves, such as a Date or a sprite. */
  readonly byReference = new WeakSet<object>();
  /** By prototype, the roles of an instance. */
  readonly rolesByClass = new WeakMap<object, Contents['roles']>();

  constructor(private readonly ignore: Ignore | undefined) {}

  add(type: ObservableType, source: object, mirror: object): Link {
    const link = { type, source, mirror, mirrored: EMPTY, walk: 0 };
    this.bySource.set(source, link).set(type.targetOf?.(source) ?? source, link);
    this.byMirror.set(mirror, link);
    return link;
  }

  /** The link of this very object, and not of a proxy over it. */
  of(source: object): Link | undefined {
    const link = this.bySource.get(source);
    return link?.source === source ? link : undefined;
  }

  /** What the store's object holds now, less the keys that the game ignores. */
  read({ type, source }: Link): Contents {
    const { ignore } = this;
    const contents = type.read(source);
    if (contents.roles) this.rolesByClass.set(Object.getPrototypeOf(source) ?? source, contents.roles);
    return ignore && type.form === 'object' ? withoutKeys(contents, (key) => ignore(source, key)) : contents;
  }
}

/** One line of the list that says, for each object in the order of the walk, what to make of it in a fresh process. */
export function describeType({ name }: ObservableType, roles: Contents['roles']): string {
  return roles ? `${name} ${rolesText(roles)}` : name;
}

const texts = new WeakMap<object, string>();

function rolesText(roles: object): string {
  if (!texts.has(roles)) texts.set(roles, JSON.stringify(roles, Object.keys(roles).sort()));
  return texts.get(roles)!;
}

export function parseType(text: string): { name: string; roles: Contents['roles'] } {
  const start = text.indexOf(' {');
  return start < 0
    ? { name: text, roles: undefined }
    : { name: text.slice(0, start), roles: JSON.parse(text.slice(start)) };
}
