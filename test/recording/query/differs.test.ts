import fc from 'fast-check';
import { createRewind } from 'tickback';
import { parsePath } from '../../../lib/base/path.js';
import { runSync } from '../../../lib/base/task.js';
import { differences, pairsAt } from '../../../lib/recording/query/diff.js';
import { differs } from '../../../lib/recording/query/differs.js';
import { STORIES } from '../../capture/stories.js';
import { anEdit, applyEdit, createGraph } from '../../capture/tangled-graph.js';

/** For each write, and an idle frame after it: what the quick test says of each place, and what the diff does. */
function answers(state, writes) {
  const { track, record, history } = createRewind({ seed: 1 });
  const game = track('game', state);
  const [quick, slow] = [[], []];
  record();
  for (const write of writes.flatMap((each) => [each, () => undefined])) {
    write(game);
    record();
    const views = [history.view(history.last - 1, 1), history.view(history.last)];
    for (const pair of ['game', 'game.*', 'game.*.*'].flatMap((path) => pairsAt(...views, parsePath(path)))) {
      quick.push(runSync(differs(...views, [pair])));
      slow.push(differences(...views, [pair]).length > 0);
    }
  }
  return { quick, slow };
}

test.each(Object.keys(STORIES))('it agrees with a diff on %s', (name) => {
  const { quick, slow } = answers(STORIES[name].create(), STORIES[name].writes);
  expect(quick).toEqual(slow);
});

test('it agrees with a diff on random edits to a tangled graph', () => {
  const seen = new Set();
  fc.assert(
    fc.property(fc.array(anEdit, { minLength: 10, maxLength: 30 }), (edits) => {
      const writes = edits.map((edit) => (game) => applyEdit(game, edit));
      const { quick, slow } = answers(createGraph(), writes);
      expect(quick).toEqual(slow);
      for (const answer of quick) seen.add(answer);
    }),
    { seed: 1, numRuns: 60 },
  );
  expect(seen).toEqual(new Set([true, false]));
});
