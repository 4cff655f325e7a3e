import { MAX_VARINT } from '../../lanes/lane-format';

/** Where the next byte of a frame is read or written. */
export let head: usize = 0;
export let isDamaged: bool = false;

export function startAt(address: usize): void {
  head = address;
  isDamaged = false;
}

export function moveTo(address: usize): void {
  head = address;
}

export function reportDamage(): void {
  isDamaged = true;
}

export function zigzag(value: i32): u32 {
  return (value << 1) ^ (value >> 31);
}

export function unzigzag(code: u32): i32 {
  return (code >>> 1) ^ -(code & 1);
}

export function writeVarint(value: u32): void {
  let at = head;
  for (; value > 127; value >>>= 7) store<u8>(at++, value | 128);
  store<u8>(at, value);
  head = at + 1;
}

export function readVarint(): u32 {
  let value: u32 = 0;
  for (let shift = 0; shift < MAX_VARINT * 7; shift += 7) {
    const byte: u32 = load<u8>(head++);
    value |= (byte & 127) << shift;
    if (byte < 128) return value;
  }
  reportDamage();
  return 0;
}
