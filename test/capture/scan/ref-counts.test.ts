import { createRewind } from 'tickback';
import { RefCounts } from '../../../lib/capture/scan/ref-counts.js';
import { internalsOf } from '../../../lib/rewind/internals.js';

test('a link that leaves a doubly linked list is freed alone, with no search of the whole state', () => {
  const links = Array.from({ length: 12 }, () => ({ next: null, previous: null, first: null }));
  links.forEach((link, index) =>
    Object.assign(link, { next: links[index + 1] ?? null, previous: links[index - 1] ?? null }),
  );
  const rewind = createRewind();
  rewind.track('list', { head: links[0] });
  rewind.record();
  const search = jest.spyOn(RefCounts.prototype, 'adoptOrphans');
  const { capture } = internalsOf(rewind, 'test')!.shownSource();
  for (const index of [2, 5, 8]) {
    const { previous, next } = links[index];
    previous.next = next;
    next.previous = previous;
    // The last reference to be made to `next` comes from a node that it owns, so its backup owner is no use.
    next.next.first = next;
    rewind.record();
  }
  expect(links.flatMap((link, index) => (capture.reaches(link) ? [] : index))).toEqual([2, 5, 8]);
  expect(search).not.toHaveBeenCalled();
});

test('of a cycle that has lost its owner, what another object still reaches is kept', () => {
  const kept = { part: { back: null } };
  kept.part.back = kept;
  const dropped = { kept, self: null };
  dropped.self = dropped;
  const game = { owner: dropped, far: { holds: null } };
  const rewind = createRewind();
  rewind.track('game', game);
  rewind.record();
  game.far.holds = kept.part;
  rewind.record();
  // A later reference takes the place of `far` as the backup owner.
  dropped.self = { dropped, part: kept.part };
  rewind.record();
  const search = jest.spyOn(RefCounts.prototype, 'adoptOrphans');
  game.owner = null;
  rewind.record();
  const { capture } = internalsOf(rewind, 'test')!.shownSource();
  const reached = () => [dropped, kept, kept.part].map((object) => capture.reaches(object));
  expect([search.mock.calls.length, reached()]).toEqual([1, [false, true, true]]);
  game.far.holds = null;
  rewind.record();
  expect(reached()).toEqual([false, false, false]);
});
