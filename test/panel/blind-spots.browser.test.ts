import { usePanel } from './page.js';

const { open } = usePanel();
const PURSE = 'game.purse = new (class Purse { #coins = 0; earn() { this.#coins++; } })();';

test('state that is not rewound is told of from the first seek on, at a resume, and in a replay', async () => {
  const { page, press, tab, sees, reaches, run } = await open({ before: PURSE });
  const notice = page.getByRole('group', { name: 'State that is not rewound' });
  await page.evaluate('rewind.pause()');
  await reaches(100);
  expect(await notice.count()).toBe(0);

  await page.evaluate('rewind.seek(30)');
  await sees('Not rewound: 1 kind of state, at game.purse', notice);
  await press('Details');
  await sees(/Purse\.#coins at game\.purse.*bind\(\) it/, notice);

  await page.evaluate('rewind.resume()');
  await sees('The game went on from frame 30 with state that was not rewound', notice);
  await run(5);
  await reaches(35);

  await tab('Replay');
  await page.locator('button.primary', { hasText: 'Replay' }).click();
  await sees('35 frames replayed, but not fully checked');
  await sees(/Purse\.#coins/, page.locator('.sheet'));
});
