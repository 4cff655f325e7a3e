/** @typedef {{ x: number, y: number, speed: number, size: number }} Apple */

const SPEED = 320;
export const HALF_WIDTH = 36;

export class Basket {
  #x = 280;
  /** @type {Apple[]} */
  #apples = [];

  get x() {
    return this.#x;
  }

  get count() {
    return this.#apples.length;
  }

  /**
   * @param {number} direction
   * @param {number} seconds
   */
  move(direction, seconds) {
    this.#x = Math.max(HALF_WIDTH, Math.min(560 - HALF_WIDTH, this.#x + direction * SPEED * seconds));
  }

  /** @param {Apple} apple */
  add(apple) {
    this.#apples.push(apple);
  }

  /** Gives the size of the apple that was eaten. The planted bug is here: the basket may be empty. */
  eat() {
    const [apple] = this.#apples.splice(-1);
    return apple.size;
  }
}
