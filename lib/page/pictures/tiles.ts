/** The side of a tile, in pixels. */
const SIDE = 64;
/** About what V8 takes for a tile besides its words: the object, the typed array and its buffer. */
const TILE_OVERHEAD = 250;

/** A square of a picture. Pictures share the tiles that did not change between them. */
export interface Tile {
  /** Runs of pixels as pairs of a length and a colour or, where that would be longer, the pixels themselves. */
  readonly words: Uint32Array;
  readonly hasRuns: boolean;
  readonly bytes: number;
  /** How many stored pictures have it. */
  users: number;
}

export interface Tiled {
  readonly image: ImageData;
  readonly tiles: readonly Tile[];
}

interface Area {
  /** The index of its first pixel, and the width of the whole image. */
  start: number;
  stride: number;
  width: number;
  height: number;
}

const square = new Uint32Array(SIDE * SIDE);
const runs = new Uint32Array(SIDE * SIDE);

/** Cuts an image into tiles, without loss. Those that are the same as in `previous` are taken from there. */
export function cut(image: ImageData, previous: Tiled | undefined): Tile[] {
  const pixels = pixelsOf(image);
  const isAlike = previous?.image.width === image.width && previous.image.height === image.height;
  const old = isAlike ? pixelsOf(previous.image) : undefined;
  return areasOf(image).map((area, index) =>
    old && isSame(pixels, old, area) ? previous!.tiles[index] : pack(pixels, area),
  );
}

export function join(tiles: readonly Tile[], width: number, height: number): ImageData {
  const image = new ImageData(width, height);
  const pixels = pixelsOf(image);
  areasOf(image).forEach((area, index) => {
    const source = unpack(tiles[index]);
    for (let row = 0; row < area.height; row++)
      pixels.set(source.subarray(row * area.width, (row + 1) * area.width), area.start + row * area.stride);
  });
  return image;
}

export function areSame(tiles: readonly Tile[], others: readonly Tile[]): boolean {
  const isSameTile = ({ words, hasRuns }: Tile, other: Tile): boolean =>
    hasRuns === other.hasRuns &&
    words.length === other.words.length &&
    words.every((word, index) => word === other.words[index]);
  return (
    tiles.length === others.length &&
    tiles.every((tile, index) => tile === others[index] || isSameTile(tile, others[index]))
  );
}

/** Whether it is all transparent or all black, as a WebGL canvas is once it has been shown. */
export function isBlank(image: ImageData): boolean {
  const pixels = pixelsOf(image);
  const [red, green, blue] = image.data;
  for (let index = 1; index < pixels.length; index++) if (pixels[index] !== pixels[0]) return false;
  return red + green + blue === 0;
}

function pixelsOf({ data }: ImageData): Uint32Array {
  return new Uint32Array(data.buffer, data.byteOffset, data.length / 4);
}

function areasOf({ width, height }: ImageData): Area[] {
  const areas: Area[] = [];
  for (let y = 0; y < height; y += SIDE) {
    for (let x = 0; x < width; x += SIDE)
      areas.push({
        start: y * width + x,
        stride: width,
        width: Math.min(SIDE, width - x),
        height: Math.min(SIDE, height - y),
      });
  }
  return areas;
}

function isSame(pixels: Uint32Array, old: Uint32Array, { start, stride, width, height }: Area): boolean {
  for (let row = 0; row < height; row++) {
    for (let index = start + row * stride, end = index + width; index < end; index++)
      if (pixels[index] !== old[index]) return false;
  }
  return true;
}

function pack(pixels: Uint32Array, { start, stride, width, height }: Area): Tile {
  let count = 0;
  for (let row = 0; row < height; row++) {
    for (let index = start + row * stride, end = index + width; index < end; index++) square[count++] = pixels[index];
  }
  let length = 0;
  for (let index = 0; index < count && length < count;) {
    const first = index;
    while (index < count && square[index] === square[first]) index++;
    runs[length++] = index - first;
    runs[length++] = square[first];
  }
  const hasRuns = length < count;
  const words = hasRuns ? runs.slice(0, length) : square.slice(0, count);
  return { words, hasRuns, bytes: words.byteLength + TILE_OVERHEAD, users: 0 };
}

function unpack({ words, hasRuns }: Tile): Uint32Array {
  if (!hasRuns) return words;
  for (let index = 0, at = 0; index < words.length; index += 2) square.fill(words[index + 1], at, (at += words[index]));
  return square;
}
