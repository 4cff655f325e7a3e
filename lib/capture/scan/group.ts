import { IntStack } from '../../store/int-stack.js';
import type { Layout } from '../classify/layout.js';

/** The scanned objects of one layout, side by side, so that one tight loop compares them all. */
export class Group {
  readonly objects: object[] = [];
  readonly handles = new IntStack();
  /** Where their slots start. Use these only for `Kind.Object`, since a collection's cells move as it grows. */
  readonly positions = new IntStack();

  constructor(
    readonly layout: Layout,
    /** Its index in `Groups.all`. */
    public index: number,
  ) {}
}

export type Rows = Pick<Group, 'objects' | 'handles' | 'positions'>;

export class Groups {
  readonly all: Group[] = [];
  private readonly byLayout = new Map<Layout, Group>();
  private latest: Group | undefined;
  private readonly groupOf: (Group | undefined)[] = [];
  private readonly rowOf: number[] = [];

  of(handle: number): Group | undefined {
    return handle < this.groupOf.length ? this.groupOf[handle] : undefined;
  }

  add(handle: number, object: object, layout: Layout, position: number): void {
    let group = this.latest?.layout === layout ? this.latest : this.byLayout.get(layout);
    if (!group) {
      this.byLayout.set(layout, (group = new Group(layout, this.all.length)));
      this.all.push(group);
    }
    this.latest = group;
    this.setRow(handle, group, group.objects.push(object) - 1);
    group.handles.push(handle);
    group.positions.push(position);
  }

  /** Gives a node's row to another, which has taken over its cells. */
  replace(old: number, handle: number, object: object): void {
    const group = this.groupOf[old]!;
    const row = this.rowOf[old];
    this.groupOf[old] = undefined;
    this.setRow(handle, group, row);
    group.objects[row] = object;
    group.handles.items[row] = handle;
  }

  remove(handle: number): void {
    const group = this.of(handle);
    if (!group) return;
    const row = this.rowOf[handle];
    this.groupOf[handle] = undefined;
    const object = group.objects.pop()!;
    const moved = group.handles.pop();
    const position = group.positions.pop();
    if (moved !== handle) {
      group.objects[row] = object;
      group.handles.items[row] = moved;
      group.positions.items[row] = position;
      this.rowOf[moved] = row;
    } else if (row === 0) this.drop(group);
  }

  private setRow(handle: number, group: Group, row: number): void {
    while (this.groupOf.length <= handle) {
      this.groupOf.push(undefined);
      this.rowOf.push(0);
    }
    this.groupOf[handle] = group;
    this.rowOf[handle] = row;
  }

  private drop(group: Group): void {
    this.byLayout.delete(group.layout);
    this.latest = undefined;
    const moved = this.all.pop()!;
    if (moved !== group) this.all[(moved.index = group.index)] = moved;
  }
}
