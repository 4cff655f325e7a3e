import { DREW } from '../log/format.js';

/** Of a long array, the start is hashed, and so many values spread over the rest. */
const HEAD = 96;
const SAMPLES = 32;

const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

/** A hash of what a turn has drawn and shown. A replay that gives another hash has left the recording. */
export class Check {
  private hash = 0;
  private drew = 0;

  /** Takes the arguments of a call to a canvas. */
  addCall(args: ArrayLike<unknown>): void {
    this.drew = DREW;
    for (let index = 0; index < args.length; index++) {
      const value = args[index];
      if (typeof value === 'number') this.addNumber(value);
      else if (typeof value === 'string') this.addText(value);
      else if (ArrayBuffer.isView(value) || Array.isArray(value)) this.addArray(value as number[]);
      else if (value instanceof ArrayBuffer) this.addArray(new Int32Array(value, 0, value.byteLength >> 2));
    }
  }

  addText(text: string): void {
    for (let index = 0; index < text.length; index++) this.mix(text.charCodeAt(index));
  }

  /** 16 bits, of which the lowest is `DREW`. 0 if nothing was drawn or shown. */
  value(): number {
    return ((this.hash >>> 17) << 1) | this.drew;
  }

  reset(): void {
    this.hash = this.drew = 0;
  }

  /** As a 32-bit float, which hides most of the differences between two browsers' `Math.sin`. */
  private addNumber(value: number): void {
    float[0] = value;
    this.mix(value === value ? bits[0] : 1);
  }

  private addArray(values: ArrayLike<number>): void {
    const { length } = values;
    const step = Math.ceil((length - HEAD) / SAMPLES);
    for (let index = 0; index < length; index += index < HEAD ? 1 : step) this.addNumber(Number(values[index]));
  }

  private mix(word: number): void {
    const hash = Math.imul((this.hash + 1) ^ word, 0x9e3779b1);
    this.hash = hash ^ (hash >>> 15);
  }
}
