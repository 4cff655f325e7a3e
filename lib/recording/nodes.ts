// The part of the store's vocabulary that the layers above need in order to read a frame.
export { frameOutside } from '../store/cursor.js';
export { defineField, describeExternal, detachSteps, Reference } from '../store/detach.js';
export { External, FIRST_NODE, Flag, Handle, hasShape, HOLE, Kind, Op } from '../store/format.js';
export { type Entry, Node, type NodeReader, type Value } from '../store/node-reader.js';
