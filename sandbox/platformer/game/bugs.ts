/**
 * Mistakes planted for practice with the debugger.
 * - `floor`: once in a while the player falls through the ground.
 * - `nan`: the player vanishes, and takes the camera along.
 * - `flicker`: a slime changes its mind every tick.
 */
export const BUGS = ['floor', 'nan', 'flicker'] as const;

export type Bug = (typeof BUGS)[number];

/** Reads a list such as `floor,nan`, or `all`. */
export function parseBugs(list: string): Bug[] {
  if (list === 'all') return [...BUGS];
  return (list.match(/[^,\s]+/g) ?? []).map((name) => {
    const bug = BUGS.find((known) => known === name);
    if (!bug) throw new Error(`There is no planted bug called "${name}". Choose from ${BUGS.join(', ')}, or say all.`);
    return bug;
  });
}
