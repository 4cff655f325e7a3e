import type { Capture } from '../capture/capture.js';
import { hasReplacedClasses, newestVersionOf } from '../capture/classify/class-versions.js';
import { reportWrite } from '../capture/observe/proxy.js';
import { FIRST_NODE, hasFields } from '../store/format.js';

/** Gives each object whose class a hot reload has replaced the newest version. Returns whether there was any. */
export function upgradeClasses({ dictionary, nodes }: Capture): boolean {
  let hasUpgraded = false;
  for (let handle = FIRST_NODE; hasReplacedClasses() && handle < dictionary.rowCount; handle++) {
    const type = hasFields(dictionary.kind(handle)) ? nodes.layoutOf(handle).type : undefined;
    const newest = type && newestVersionOf(type);
    const object = nodes.values[handle] as object;
    if (newest === type || !Reflect.setPrototypeOf(object, newest!.prototype)) continue;
    reportWrite(object, true);
    nodes.toReclassify.push(handle);
    hasUpgraded = true;
  }
  return hasUpgraded;
}
