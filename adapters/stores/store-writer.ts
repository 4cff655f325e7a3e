import { areSame, CONTAINERS, type Contents, formOf, isObject, mapObjects } from './containers.js';
import type { Library, ObservableType } from './library.js';
import { BY_REFERENCE, type Link, type Links, parseType } from './links.js';
import { isLiteral, type PlainHolders } from './plain-holders.js';
import { writeContents } from './write-contents.js';

/** Subscribers that answer a write with writes of their own are overruled this many times. */
const MAX_PASSES = 8;

/** A mirror of the restored frame. One from a file or an edit has no link yet. */
interface Step {
  readonly type: ObservableType;
  readonly contents: Contents;
}

export interface WriteResult {
  readonly links: Link[];
  readonly hasWritten: boolean;
  /** An object that still differs from its mirror. */
  readonly refused?: Link;
  /** What the first subscriber to throw has thrown. */
  readonly failure?: { error: unknown };
}

/** Copies a restored mirror into its store, through the store's own API. */
export class StoreWriter {
  private readonly typesByName: Map<string, ObservableType>;

  constructor(
    private readonly library: Library,
    private readonly links: Links,
    holders: PlainHolders,
  ) {
    this.typesByName = new Map([...library.types, ...holders.types.values()].map((type) => [type.name, type]));
  }

  write(root: Link, types: readonly string[]): WriteResult {
    // After an edit the list no longer lines up with the objects.
    const steps = this.plan(root, types) ?? this.plan(root, undefined)!;
    const sourceOf = (mirror: object): object => (steps.has(mirror) ? linkOf(mirror).source : mirror);
    const linkOf = (mirror: object): Link =>
      this.links.byMirror.get(mirror) ?? this.create(mirror, steps.get(mirror)!, sourceOf);
    const wanted = new Map<Link, Contents>();
    for (const [mirror, { contents }] of steps) {
      const link = linkOf(mirror);
      link.mirrored = contents;
      wanted.set(link, mapObjects(contents, sourceOf));
    }
    return { links: [...wanted.keys()], ...this.writeUntilSettled(wanted) };
  }

  /** Walks the mirror as `StoreReader` walks the store. Undefined if `types` has another length than the walk. */
  private plan(root: Link, types: readonly string[] | undefined): Map<object, Step> | undefined {
    const steps = new Map<object, Step>();
    let count = 0;
    const visit = (value: object): void => {
      if (steps.has(value)) return;
      const { name, roles } = parseType(String(types?.[count++] ?? ''));
      const link = this.links.byMirror.get(value);
      const type = link?.type ?? this.typeForUnlinked(value, name);
      if (!type) return;
      const contents = readMirror(value, type, link);
      steps.set(value, { type, contents: { ...contents, roles: types ? roles : this.likelyRoles(value, link) } });
    };
    visit(root.mirror);
    for (const { contents } of steps.values()) mapObjects(contents, visit);
    return !types || count === types.length ? steps : undefined;
  }

  /** An instance from an edit is annotated as the others of its class are. */
  private likelyRoles(mirror: object, link: Link | undefined): Contents['roles'] {
    if (link || isLiteral(mirror)) return link?.mirrored.roles;
    return this.links.rolesByClass.get(Object.getPrototypeOf(mirror));
  }

  /** Undefined for an object that goes into the store as itself. */
  private typeForUnlinked(value: object, name: string): ObservableType | undefined {
    const { library, links } = this;
    if (links.byReference.has(value) || links.bySource.has(value) || library.typeOf(value)) return undefined;
    if (name === BY_REFERENCE) return void library.keepPlain?.(value);
    const form = formOf(value);
    const named = this.typesByName.get(name);
    const fits = named?.form === 'box' ? 'value' in value : named?.form === form;
    return named && fits ? named : library.defaultTypes.find((type) => type.form === form);
  }

  private create(mirror: object, { type, contents }: Step, sourceOf: (mirror: object) => object): Link {
    const [held] = contents.values;
    const content = (): unknown => (isObject(held) ? sourceOf(held) : held);
    const source = type.create({ prototype: Object.getPrototypeOf(mirror), roles: contents.roles, content });
    return this.links.add(type, source, mirror);
  }

  private writeUntilSettled(wanted: ReadonlyMap<Link, Contents>): Omit<WriteResult, 'links'> {
    let failure: WriteResult['failure'];
    const attempt = (action: () => void): void => {
      try {
        action();
      } catch (error) {
        failure ??= { error };
      }
    };
    for (let pass = 0; ; pass++) {
      let refused: Link | undefined;
      const writeAll = (): void =>
        wanted.forEach((contents, link) =>
          attempt(() => {
            const now = this.links.read(link);
            if (areSame(now, contents)) return;
            refused ??= link;
            if (pass < MAX_PASSES) writeContents(link.type, link.source, now, contents);
          }),
        );
      attempt(() => this.library.batch(writeAll));
      if (!refused || pass === MAX_PASSES) return { hasWritten: pass > 0, refused, failure };
    }
  }
}

/** Whether something other than the adapter has written to a mirror. */
export function isEdited(link: Link): boolean {
  return !areSame(link.mirrored, readMirror(link.mirror, link.type, link));
}

function readMirror(mirror: object, { form }: ObservableType, link: Link | undefined): Contents {
  const contents = CONTAINERS[form].read(mirror);
  if (!contents.descriptors || !link) return contents;
  // While `why` runs, a mirror's field may be behind an accessor that watches it.
  const { keys, descriptors } = link.mirrored;
  const isWatched = (key: unknown): boolean =>
    contents.descriptors!.has(key) && !descriptors?.has(key) && keys.includes(key);
  return {
    keys: contents.keys,
    values: contents.values.map((value, index) => {
      const key = contents.keys[index] as PropertyKey;
      return isWatched(key) ? Reflect.get(mirror, key) : value;
    }),
    descriptors: new Map([...contents.descriptors].filter(([key]) => !isWatched(key))),
  };
}
