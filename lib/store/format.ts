// The numbers in this file are written into recordings. Add to them; never renumber them.

/** What a node is. Ask about a kind with the predicates below, and never by the order of the numbers. */
export const Kind = {
  Free: 0,
  /** Its fields, in the order of its shape. Every kind that `hasFields` starts the same way. */
  Object: 1,
  /** An object used as a lookup table: key, value, key, value. */
  Table: 2,
  Array: 3,
  /** An array that is mostly holes: "length", its value, then index, value, index, value. */
  Sparse: 4,
  Map: 5,
  Set: 6,
  Date: 7,
  /** One value, which paths see through: a Tracked, or a root. */
  Cell: 8,
  /** A typed array or DataView: buffer, byte offset, byte length. Its own bytes follow unless the buffer is a node. */
  View: 9,
  /** Byte length, then the bytes. */
  Buffer: 10,
  /** Length (negative for two bytes a character), then the characters. */
  Text: 11,
  /** Its decimal digits, laid out like a text. */
  BigInt: 12,
  /** Prototype, view type or lock, given name, the root whose options it has, its mode, then key, flags, key, flags. */
  Shape: 13,
  /** Something kept by reference: its `External` type, its own name, its given name, a detail, and a class's fingerprint. */
  External: 14,
} as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

export const External = {
  Function: 0,
  Symbol: 1,
  /** The detail is the key for `Symbol.for`. */
  RegisteredSymbol: 2,
  Host: 3,
  Opaque: 4,
  Accessor: 5,
  /** The buffer behind a view that covers only a part of it. The detail is its byte length. */
  SharedBytes: 6,
  /** The prototype of a class of the language, such as Object or Map. */
  BuiltIn: 7,
  /** Any other prototype. The detail is true if the class has #private members. */
  Class: 8,
} as const;
export type External = (typeof External)[keyof typeof External];

/** How a field differs from a plain one. */
export const Flag = {
  Hidden: 1,
  ReadOnly: 2,
  Permanent: 4,
  Accessor: 8,
  /** A `@tracked accessor`, which the live object keeps under a symbol. */
  Decorated: 16,
} as const;

/** How an object has been closed to changes. A shape has it in the slot where a view's shape has its type. */
export const LOCKS = ['frozen', 'sealed', 'non-extensible'] as const;
export type Lock = (typeof LOCKS)[number];

export const SHAPE_HEADER = 5;
export const VIEW_HEADER = 3;
export const CELL_BYTES = 8;

/**
 * A slot is one 8-byte cell: a number as itself, or a NaN with one of these high words and a handle as its low word.
 * A handle is a row of the dictionary. Rows are reused; ids are not.
 */
export const BOXED = 0x7ffc0000;
/** The game held this node's proxy, not the object itself. */
export const BOXED_PROXY = 0x7ffc0001;

/** An array index that holds nothing. */
export const HOLE: unique symbol = Symbol.for('tickback.hole');

/** The first handles stand for these values, and have no row. */
export const CONSTANTS: readonly unknown[] = [undefined, null, false, true, NaN, HOLE];
export const Handle = { Undefined: 0, Null: 1, False: 2, True: 3, NaN: 4, Hole: 5, Roots: 6, Notes: 7 } as const;
export const FIRST_NODE = 6;

/** A frame is a list of these, ended by `End`. */
export const Op = {
  /** The frames go on in the chunk's next segment. */
  NextSegment: 0,
  End: 1,
  Set: 2,
  Bytes: 3,
  Create: 4,
  Reshape: 5,
  Splice: 6,
  Free: 7,
  Lanes: 8,
  /** What came before was written between two updates. */
  UpdateStart: 9,
  /** What follows was written by `afterUpdate` hooks. */
  UpdateEnd: 10,
  /** The frame was too large for a list of changes, so the keyframe holds it, and its outside writes are not known. */
  Jump: 11,
  /** A new object takes the slot, the shape and the cells of an old one, which is freed. */
  Replace: 12,
  /** Sets the next id, and gives some of the nodes to come the ids that a stored state has for them. */
  Ids: 13,
} as const;

export const MAX_NODES = 2 ** 22;
/** 1 GiB. */
export const MAX_CELLS = 2 ** 27;

// One bit for each kind, so that a predicate is one test during a scan.
const OBJECTS = (1 << Kind.Object) | (1 << Kind.Table);
const ARRAYS = (1 << Kind.Array) | (1 << Kind.Sparse);
const MAPS_AND_SETS = (1 << Kind.Map) | (1 << Kind.Set);
const BINARY = (1 << Kind.View) | (1 << Kind.Buffer);
const TEXTS = (1 << Kind.Text) | (1 << Kind.BigInt);
const WITH_ENTRIES = OBJECTS | ARRAYS | MAPS_AND_SETS;
const WITH_FIELDS = WITH_ENTRIES | (1 << Kind.Date);
const WITH_VALUES = WITH_FIELDS | (1 << Kind.Cell);
const WITH_SHAPE = WITH_VALUES | BINARY;

function isAmong(kinds: number, kind: Kind): boolean {
  return ((kinds >> kind) & 1) === 1;
}

/** Whether a number from a file is the kind of a node that is in use. */
export function isNodeKind(kind: number): boolean {
  return kind >= 0 && kind < 32 && isAmong(WITH_SHAPE | TEXTS | (1 << Kind.Shape) | (1 << Kind.External), kind as Kind);
}

/** An ordinary object, whether it is stored as fields or as a table. */
export function isObjectKind(kind: Kind): boolean {
  return isAmong(OBJECTS, kind);
}

/** An array, dense or sparse. */
export function isArrayKind(kind: Kind): boolean {
  return isAmong(ARRAYS, kind);
}

export function isMapOrSet(kind: Kind): boolean {
  return isAmong(MAPS_AND_SETS, kind);
}

/** A typed array, a DataView or a buffer. */
export function isBinary(kind: Kind): boolean {
  return isAmong(BINARY, kind);
}

/** An object, array, Map or Set: each of its slots belongs to an entry that a path can name. */
export function hasEntries(kind: Kind): boolean {
  return isAmong(WITH_ENTRIES, kind);
}

/** Its own properties are recorded, in its first slots. */
export function hasFields(kind: Kind): boolean {
  return isAmong(WITH_FIELDS, kind);
}

/** Its slots hold the game's values: any object but a binary one. */
export function holdsValues(kind: Kind): boolean {
  return isAmong(WITH_VALUES, kind);
}

/** It stands for a recorded object. The other kinds are leaves. */
export function hasShape(kind: Kind): boolean {
  return isAmong(WITH_SHAPE, kind);
}

/** True for the kinds whose members are key, value, key, value. */
export function hasPairs(kind: Kind): boolean {
  return kind === Kind.Table || kind === Kind.Sparse || kind === Kind.Map;
}

/** How many of a node's cells are slots. The rest are raw bytes. */
export function slotCount(kind: Kind, size: number): number {
  if (!isAmong(BINARY | TEXTS, kind)) return size;
  return kind === Kind.View ? VIEW_HEADER : 1;
}

export function cellsFor(bytes: number): number {
  return Math.ceil(bytes / CELL_BYTES);
}
