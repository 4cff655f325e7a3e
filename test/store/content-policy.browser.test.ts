import { join } from 'node:path';
import { CHECKOUT } from '../support/processes.js';
import { useBrowser } from '../support/browser.js';

const browser = useBrowser();

test.each([
  ["script-src 'self' 'unsafe-eval'", true],
  ["script-src 'self'", false],
])('a large game is exact on a page with the policy %s', async (content, isAllowed) => {
  const page = await browser.openScript(`
    import { checkLargeGame } from ${JSON.stringify(join(CHECKOUT, 'test/store/large-game.ts'))};
    const policy = Object.assign(document.createElement('meta'), { httpEquiv: 'Content-Security-Policy' });
    policy.content = ${JSON.stringify(content)};
    document.head.append(policy);
    let memories = 0;
    WebAssembly.Memory = new Proxy(WebAssembly.Memory, { construct: (Memory, [size]) => (memories++, new Memory(size)) });
    window.report = { frame: checkLargeGame(2500).frame, usesWasm: memories > 0 };
  `);
  expect(await page.evaluate('report')).toEqual({ frame: 30, usesWasm: isAllowed });
  expect(browser.takeErrors().filter((error) => isAllowed || !error.includes('Content Security Policy'))).toEqual([]);
});
