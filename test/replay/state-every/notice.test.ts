// A file of its own, since the notice is given once in a program.
import { startGame } from './game.js';

test('the first stretch that is run again says what was compared, and no later one does', () => {
  const write = jest.spyOn(process.stderr, 'write').mockImplementation(() => true);
  const { rewind, run } = startGame();
  run(30);
  rewind.seek(20);
  const atStoredState = write.mock.calls.length;
  rewind.seek(14);
  rewind.seek(25);
  const written = write.mock.calls.map(([text]) => text);
  write.mockRestore();
  expect([atStoredState, written]).toEqual([0, [expect.stringMatching(/Frames 11 to 19 .* frame 20.* unseen/)]]);
});
