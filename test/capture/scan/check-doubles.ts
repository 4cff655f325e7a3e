// Run with --allow-natives-syntax. Prints, as JSON, how many of a game's arrays of doubles V8 has boxed so far.
import { createRewind } from 'tickback';

const holdsDoubles = new Function('array', 'return %HasDoubleElements(array)');

const nodes = Array.from({ length: 2000 }, (_, id) => ({
  matrix: [0.5, 0, 0, id],
  impulses: [0.5],
  children: [{ id }, { id }],
  row: [id, 'name'],
}));
const countBoxed = () =>
  nodes.filter(({ matrix, impulses }) => !holdsDoubles(matrix) || !holdsDoubles(impulses)).length;

const rewind = createRewind();
rewind.track('nodes', nodes);
const tick = rewind.loop((frame: number) => {
  for (const { matrix, impulses, children, row } of nodes) {
    matrix[0] += 0.25;
    if (impulses.pop() === undefined) impulses.push(frame + 0.5);
    children.reverse();
    row[0] = frame;
  }
});
for (let frame = 0; frame < 30; frame++) tick(frame);
const recorded = countBoxed();
for (let frame = 0; frame <= 30; frame += 3) rewind.seek(frame);
console.log(JSON.stringify({ recorded, restored: countBoxed() }));
