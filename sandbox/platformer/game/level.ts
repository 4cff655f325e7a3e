import type { Point } from './math.js';

export const TILE = 32;

// # ground   = plank   ^ spikes   J spring   P start   L lantern   * gem   + heart   s slime nest   b bat nest
const MAP = [
  '                                                                                                        ',
  '                                                                                                        ',
  '                                                                                                        ',
  '                                                                                                        ',
  '                                                                          **                            ',
  '                                             **                          ####                           ',
  '                     b                *     ####                    *     ##                            ',
  '                          *  * +     ===     ##                    ===                             *    ',
  '                     * *    #####                      *    L +                   b               * * ##',
  '               **         *  ###                          ######                              *       ##',
  '              ====                                 b   *  ######                                   L  ##',
  '##                        *           **           *      ###### *                      *       ########',
  '##       * *                         *  *         ===     #########             **          s   ########',
  '##      ====          L                                   #########             ==        ##############',
  '##     *            #####                 L   s           #########                   L   ##############',
  '##  P          s    ##### J     s        #########     J  #########    s             ###################',
  '#####################################^^^^####################################^^^^^^^^###################',
  '########################################################################################################',
  '########################################################################################################',
];

export const LEVEL_WIDTH = MAP[0].length * TILE;
export const LEVEL_HEIGHT = MAP.length * TILE;

/** Beyond the map there is wall on both sides and air above. The lowest row goes on downwards. */
export function tileAt(column: number, row: number): string {
  if (column < 0 || column >= MAP[0].length) return '#';
  return MAP[Math.min(row, MAP.length - 1)]?.[column] ?? ' ';
}

export function tileAtPoint(x: number, y: number): string {
  return tileAt(Math.floor(x / TILE), Math.floor(y / TILE));
}

/** The middle of the bottom edge of each tile of that kind, from left to right. */
export function placesOf(kind: string): Point[] {
  return MAP.flatMap((line, row) =>
    [...line].flatMap((tile, column) => (tile === kind ? [{ x: (column + 0.5) * TILE, y: (row + 1) * TILE }] : [])),
  ).sort((a, b) => a.x - b.x);
}
