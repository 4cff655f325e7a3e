import { tracked } from 'tickback';

class Holder {
  @tracked accessor value = 0;
}

function bound(rewind, copy) {
  const box = { value: 0 };
  rewind.bind(
    'game',
    () => ({ value: box.value }),
    ({ value }) => (box.value = value),
    { copy },
  );
  return box;
}

/** Each records a number under the root "game", and returns an object whose `value` is that number. */
export const VARIABLES = {
  track: (rewind) => rewind.track('game', { value: 0 }),
  proxy: (rewind) => rewind.proxy('game', { value: 0 }),
  'tracked()': (rewind) => rewind.track('game', { value: tracked(0) }, { trackedOnly: true }).value,
  '@tracked': (rewind) => rewind.track('game', new Holder(), { trackedOnly: true }),
  'bind of an object': (rewind) => {
    let box = { value: 0 };
    rewind.bind(
      'game',
      () => box,
      (restored) => (box = restored),
    );
    return box;
  },
  'bind of a fresh object': (rewind) => bound(rewind, false),
  'bind with copy': (rewind) => bound(rewind, true),
};
