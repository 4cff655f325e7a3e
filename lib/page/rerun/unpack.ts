import { unflatten } from 'devalue';
import type { Json } from '../log/format.js';
import type { PageLog } from '../log/types.js';
import { handles } from '../record/values.js';
import { createStandIn } from './stand-ins.js';

export function isStored(packed: Json | undefined): boolean {
  return typeof packed !== 'object' || packed === null || Array.isArray(packed);
}

export function errorNamed(name: string, message: string): Error {
  const Class = [Error, TypeError, RangeError, SyntaxError].find((each) => each.name === name);
  return Class ? new Class(message) : new DOMException(message, name);
}

/** Makes values out of what `pack` has stored. */
export class Unpacker {
  /** The game may compare two reads of the same database object. */
  private readonly standIns = new Map<number, object | undefined>();

  constructor(private readonly log: PageLog) {}

  /** Undefined for a value that was not stored, or is damaged. */
  unpack(packed: Json | undefined): unknown {
    if (!Array.isArray(packed)) return isStored(packed) ? packed : undefined;
    try {
      return unflatten(packed[0] as unknown[], {
        Blob: ([id, type]: [number, string]) => this.blob(id, type),
        Handle: ([id, className]: [number, string]) => this.handle(id, className),
        Names: (names: string[]) =>
          Object.assign([...names], {
            contains: (name: string) => names.includes(name),
            item: (at: number) => names[at] ?? null,
          }),
        Error: ([name, message]: string[]) => errorNamed(name, message),
      });
    } catch {
      return undefined;
    }
  }

  blob(id: number, type = ''): Blob {
    const pieces = this.log.bytes.get(id) ?? [];
    return new Blob(
      pieces.map((piece) => Uint8Array.from(atob(piece), (byte) => byte.charCodeAt(0))),
      { type },
    );
  }

  hasHandles(): boolean {
    return this.standIns.size > 0;
  }

  private handle(id: number, className: string): object | undefined {
    if (!this.standIns.has(id)) {
      const standIn = createStandIn(className);
      if (standIn) handles.set(standIn, id);
      this.standIns.set(id, standIn);
    }
    return this.standIns.get(id);
  }
}
