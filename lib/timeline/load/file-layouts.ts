import { ROOT_TABLE } from '../../capture/capture.js';
import { ClassInfo, classWith } from '../../capture/classify/class-info.js';
import { fingerprintOf } from '../../capture/classify/fingerprint.js';
import { type Exemption, Layout } from '../../capture/classify/layout.js';
import { hasEnumerableKey } from '../../capture/classify/plan-layout.js';
import { Policy } from '../../capture/classify/policy.js';
import { COPIES } from '../../capture/copy.js';
import { decoratedKey } from '../../capture/observe/tracked.js';
import type { Root } from '../../capture/root.js';
import { damaged } from '../../store/bytes.js';
import { Reference } from '../../store/detach.js';
import { Flag } from '../../store/format.js';
import { Node, type NodeReader } from '../../store/node-reader.js';

/** What a file has for one class. All its layouts share `gained`. */
interface RecordedClass {
  readonly keys: Set<PropertyKey>;
  readonly gained: Set<PropertyKey>;
  mayHaveChanged: boolean;
}

/** Makes a live layout for each shape in a file. */
export class FileLayouts {
  private readonly exemptions = new WeakMap<object, Exemption>();
  private readonly classes = new Map<ClassInfo, RecordedClass>();
  private readonly policies = new Map<string, Policy>();

  /** `values` is by the file's ids. It must have a shape's class and symbols already, and it receives the layouts. */
  constructor(
    private readonly reader: NodeReader,
    private readonly values: Map<number, unknown>,
    private readonly roots: ReadonlyMap<string, Root>,
  ) {}

  layoutOf(node: Node): Layout {
    const { reader, values } = this;
    const shape = reader.shape(node);
    const id = reader.dictionary.id(reader.dictionary.shape(node.handle));
    const known = values.get(id);
    if (known instanceof Layout) return known;
    if (known) throw damaged('two nodes have one id');
    const found = shape.prototype ? values.get(shape.prototype.id) : classWith(null);
    // A class that has no match has a placeholder, and is reported later.
    if (!(found instanceof ClassInfo || found instanceof Reference)) throw damaged('a prototype is not a class');
    const type = found instanceof ClassInfo ? found : classWith(Object.prototype);
    const properties = shape.keys.map((key, index) => {
      const live =
        key instanceof Node ? values.get(key.id) : shape.flags[index] & Flag.Decorated ? decoratedKey(key) : key;
      return {
        key: typeof live === 'string' || typeof live === 'symbol' ? live : Symbol(),
        flags: shape.flags[index] & (Flag.Decorated * 2 - 1),
      };
    });
    const layout = new Layout({
      ...shape,
      self: shape.self && (values.get(shape.self.id) as object),
      kind: reader.kind(node),
      type,
      policy: this.policyFor(shape.root, shape.mode),
      inherits: hasEnumerableKey(type.prototype),
      properties,
    });
    const gained = type.isBuiltIn ? new Set<PropertyKey>() : this.noteClass(layout, shape.prototype!).gained;
    layout.file = { gained, exemptions: this.exemptions };
    values.set(id, layout);
    return layout;
  }

  policyFor(root: string | undefined, mode: string | undefined): Policy {
    const live = root === undefined ? undefined : this.roots.get(root)?.policy;
    if (mode === 'copy') return live?.mode === 'copy' ? live : COPIES;
    if (root === undefined) return ROOT_TABLE;
    if (live && live.mode !== 'copy') return mode === live.mode ? live : live.scanned;
    if (!this.policies.has(root)) this.policies.set(root, new Policy('scan', {}, root));
    return this.policies.get(root)!;
  }

  /** Every key that an instance of the class has in any frame. */
  keysOfClass(type: ClassInfo): ReadonlySet<PropertyKey> {
    return this.classes.get(type)?.keys ?? new Set();
  }

  /** False if the file shows that the class had the source that it has now. */
  mayHaveChanged(type: ClassInfo): boolean {
    return this.classes.get(type)?.mayHaveChanged ?? false;
  }

  /** Has restores leave some keys of an object alone. `layouts` are those that it has in the file. */
  exemptKeys(object: object, layouts: Iterable<Layout>, gained: ReadonlySet<PropertyKey>): void {
    this.exemptions.set(object, { ...this.exemptions.get(object), gained });
    for (const layout of layouts) for (const key of gained) layout.file!.gained.add(key);
  }

  exemptFromLocks(object: object): void {
    this.exemptions.set(object, { ...this.exemptions.get(object), staysUnlocked: true });
  }

  private noteClass({ type, keys }: Layout, prototype: Node): RecordedClass {
    const recorded = this.classes.get(type) ?? { keys: new Set(), gained: new Set(), mayHaveChanged: false };
    this.classes.set(type, recorded);
    for (const key of keys) recorded.keys.add(key);
    recorded.mayHaveChanged ||= this.reader.external(prototype).fingerprint !== fingerprintOf(type);
    return recorded;
  }
}
