import { createRewind } from 'tickback';
import { RefCounts } from '../../../lib/capture/scan/ref-counts.js';
import { internalsOf } from '../../../lib/rewind/internals.js';

test('a link that leaves a doubly linked list is freed alone, with no walk of the whole state', () => {
  const links = Array.from({ length: 12 }, () => ({ next: null, previous: null, first: null }));
  links.forEach((link, index) =>
    Object.assign(link, { next: links[index + 1] ?? null, previous: links[index - 1] ?? null }),
  );
  const rewind = createRewind();
  rewind.track('list', { head: links[0] });
  rewind.record();
  const recount = jest.spyOn(RefCounts.prototype, 'recount');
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
  expect(recount).not.toHaveBeenCalled();
});
