import { messageOf, TickbackError } from '../base/errors.js';
import type { Capture } from '../capture/capture.js';
import type { Policy } from '../capture/classify/policy.js';
import { Patch, rootHandles } from '../capture/restore/patch.js';
import { ResolvedFrame } from '../capture/restore/resolved-frame.js';
import { applyBinding, Restorer } from '../capture/restore/restore.js';
import type { Root } from '../capture/root.js';
import { CONSTANTS, FIRST_NODE, Handle, hasShape, Kind } from '../store/format.js';
import type { Branch } from './branch.js';
import { RefusalWarnings } from './refusals.js';

/** Puts a frame into the live objects, and then lets the game's own code react. */
export class FrameRestorer {
  private readonly objectRestorer = new Restorer();
  readonly refusals = new RefusalWarnings();

  /** Returns the first failure of the game's own code. The restore is whole even then, and the rest of that code has run. */
  show(resolved: ResolvedFrame, capture: Capture | undefined, isStale = false): TickbackError | undefined {
    this.refusals.tell(resolved, this.objectRestorer.restore(resolved, capture, isStale));
    const handles = rootHandles(resolved);
    const roots = handles.map((handle) => resolved.valueOf(handle) as Root);
    const failures = roots.map((root, index) => attempt(root, 'setter', () => applyBinding(resolved, handles[index])));
    const hookFailure = runAfterRestore(resolved);
    return failures.find(Boolean) ?? hookFailure;
  }

  /** Call it when the game goes live again. */
  reset(): void {
    this.objectRestorer.reset();
  }
}

export function runAfterRestore(resolved: ResolvedFrame): TickbackError | undefined {
  const roots = rootHandles(resolved).map((handle) => resolved.valueOf(handle) as Root);
  // Sorted once for all roots, and only if a hook asks.
  let groups: Map<Policy, object[]> | undefined;
  const objectsOf = ({ policy }: Root): Iterable<object> => ({
    [Symbol.iterator]: () => ((groups ??= objectsByPolicy(resolved)).get(policy.scanned) ?? []).values(),
  });
  return roots.map((root) => attempt(root, 'afterRestore', () => root.afterRestore?.(objectsOf(root)))).find(Boolean);
}

/** Makes again the writes that the game made after the branch's last frame, which a restore of that frame undid. */
export function redoOpenFrame(branch: Branch): TickbackError | undefined {
  const { out } = branch.capture.writer;
  if (out.length === 0) return undefined;
  const { last } = branch.ring;
  const { cursor } = branch.playhead.at(last);
  const { dictionary } = cursor;
  dictionary.nextId = branch.nextKeyframe?.nextId ?? dictionary.nextId;
  const valueOf = (handle: number): unknown =>
    handle < FIRST_NODE ? CONSTANTS[handle] : branch.objects.valueAt(dictionary, handle, last + 1);
  const resolved = new ResolvedFrame(dictionary, valueOf);
  const patch = new Patch(resolved, true);
  cursor.applyOpenFrame(out.bytes.subarray(0, out.length), patch);
  patch.apply();
  return patch.isEmpty ? undefined : runAfterRestore(resolved);
}

/** A frame's objects, by the `scanned` form of their root's policy. */
function objectsByPolicy(resolved: ResolvedFrame): Map<Policy, object[]> {
  const { dictionary } = resolved;
  const groups = new Map<Policy, object[]>();
  for (let handle = Handle.Notes + 1; handle < dictionary.rowCount; handle++) {
    const kind = dictionary.kind(handle);
    if (!hasShape(kind) || kind === Kind.Cell) continue;
    const { scanned } = resolved.layoutOf(handle).policy;
    const object = resolved.valueOf(handle) as object;
    if (scanned.mode !== 'copy' && !groups.get(scanned)?.push(object)) groups.set(scanned, [object]);
  }
  return groups;
}

function attempt({ name }: Root, what: string, action: () => void): TickbackError | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    const message = `The ${what} of "${name}" threw: ${messageOf(error)}. The frame is restored all the same; mend that function.`;
    return new TickbackError('HOOK_FAILED', message, { path: name, cause: error });
  }
}
