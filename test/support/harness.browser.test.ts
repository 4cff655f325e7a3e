import { useBrowser } from './browser.js';

const browser = useBrowser();

test('a script is bundled with its packages and runs in the page', async () => {
  const page = await browser.openScript(
    `import { of } from 'rxjs';
     of(6 * 7).subscribe((answer: number) => (document.querySelector('p')!.textContent = String(answer)));`,
    { body: '<p></p>' },
  );
  expect(await page.textContent('p')).toBe('42');
});

test('what a page throws or logs as an error is caught', async () => {
  const page = await browser.openScript(`console.error('logged'); throw new Error('thrown');`);
  await page.title();
  expect(browser.takeErrors()).toEqual([expect.stringContaining('logged'), expect.stringContaining('thrown')]);
});
