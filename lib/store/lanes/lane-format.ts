// The lanes' constants, which wasm/assembly/ imports too. All but the marks are written into recordings.

/** Codes 0, 1 and 2 mean that the prediction was off by -1, 0 or +1 in its last bit. This one means: see the payload. */
export const ESCAPE = 3;

// In the number lane, a payload's low three bits are its length less one, and the rest is the prediction's error, as a
// zigzag integer of up to 53 bits. Where those three bits are all set, the first byte is one of these:
/** The slot holds a handle now, which an op has written. */
export const RELEASED = 0x07;
export const SAME_NUMBER = 0x0f;
/** A double follows. */
export const RAW = 0x17;
/** A varint follows: the zigzag difference from the last value's integer part. */
export const INTEGER = 0x1f;
export const MAX_NUMBER_PAYLOAD = 9;

/** In the word lane, a payload is a varint: the zigzag error, or this. An error of 0 has a code of its own. */
export const SAME_WORD = 0;
export const MAX_VARINT = 5;
/** All of these bits are set in a float that is not finite. */
export const EXPONENT = 0x7f800000;

/** The marks in a cell's flags. The word lane has one for the first of the cell's words, and the next bit for the second. */
export const IN_NUMBER_LANE = 1;
export const IN_WORD_LANE = 2;

/** A keyframe's blocks have 2 to this power of bytes. */
export const BLOCK_SHIFT = 14;
/** The kernel that compares typed arrays takes this many words at a time, and has a bit for each in one integer. */
export const STRIDE_WORDS = 64;
