import type { BrowserContextOptions, Page } from 'playwright-core';
import { useBrowser } from '../support/browser.js';
import { openGame } from './renderers/in-page.js';
import { ALL_RIGHT } from './renderers/scenario.js';

const browser = useBrowser();

/** Leaves `rewind`, `game`, `level` and `play` on the page. Phaser's canvas renderer is the quicker one here. */
async function startLevel(options = '{}', version?: string, context?: BrowserContextOptions): Promise<Page> {
  const page = await openGame(browser, 'phaser', version, context);
  await page.evaluate(`start((rewind) => createGame(rewind, Phaser.CANVAS), ${options}).then((started) => {
    Object.assign(window, started, { level: started.game.level });
    window.look = (frame) => (rewind.seek(frame), pictureOf(game));
    play(2);
  })`);
  return page;
}

async function clickAt(page: Page, x: number, y: number): Promise<void> {
  await page.locator('canvas').click({ position: { x, y } });
}

describe.each(['phaser-3.60', 'phaser'])('%s', (version) => {
  test('the canvas renderer has the same pixels after a seek, a replay and a resume', async () => {
    const page = await openGame(browser, 'phaser', version);
    expect(await page.evaluate('compareByPixels((rewind) => createGame(rewind, Phaser.CANVAS))')).toEqual(ALL_RIGHT);
  });

  test.each([false, true])(
    'an inset camera is clipped as before when a resume repeats generateTexture, with an earlier game: %s',
    async (hasEarlierGame) => {
      const page = await openGame(browser, 'phaser', version);
      const [first, resumed, isExact] = await page.evaluate<unknown[]>(`(async () => {
        const generate = (scene, key) => scene.make.graphics({}).fillRect(0, 0, 8, 8).generateTexture(key, 8, 8);
        if (${hasEarlierGame}) await boot({ type: Phaser.CANVAS, scene: { create() { generate(this, 'old'); } } });
        const { rewind, game, play } = await start((rewind) => boot({ type: Phaser.CANVAS, scene: {
          create() {
            this.steps = 0;
            this.add.rectangle(0, 0, 90, 90, 0xff0000);
            this.cameras.add(110, 0, 20, 20);
            trackPhaser(rewind, 'level', this);
          },
          update() {
            if (++this.steps === 3) generate(this, 'dot');
          },
        } }));
        const playOn = () => [play(3), game.game.scene.customViewports];
        play(1);
        const first = playOn();
        rewind.seek(1), rewind.resume();
        return [first, playOn(), rewind.replay().exact];
      })()`);
      expect(resumed).toEqual(first);
      expect(isExact).toBe(true);
    },
  );

  test.each([true, false])('keys and clicks are replayed, with outsideWrites: %s', async (outsideWrites) => {
    const page = await startLevel(JSON.stringify({ outsideWrites }), version);
    await page.keyboard.down('ArrowLeft');
    await page.evaluate('play(4)');
    await page.keyboard.up('ArrowLeft');
    await page.keyboard.press('Space');
    await clickAt(page, 140, 20);
    await page.evaluate('play(4)');
    expect(await page.evaluate('[level.jumps, level.clicked]')).toEqual([1, ['over']]);
    expect(await page.evaluate('rewind.seek(4), [level.jumps, level.clicked, level.keys.left.isDown]')).toEqual([
      0,
      [],
      true,
    ]);

    // Where the canvas is by now must not matter.
    await page.evaluate(`document.body.style.padding = '50px'; game.game.scale.refresh()`);
    expect(await page.evaluate('rewind.replay({ from: 1, compare: false }).ok')).toBe(true);
    expect(await page.evaluate('[level.jumps, level.clicked]')).toEqual([1, ['over']]);
    if (outsideWrites) expect(await page.evaluate('rewind.replay()')).toEqual({ ok: true, frames: 10 });
  });

  test('a rewind crosses a restart, and a change to a scene that loads a file', async () => {
    const page = await startLevel('{}', version);
    await page.evaluate('window.pictures = [NaN, look(1), look(2)]; rewind.resume(); pictures.push(...play(18))');
    await page.keyboard.press('r');
    await page.evaluate('pictures.push(...play(15))');
    await page.keyboard.press('m');
    await page.evaluate('pictures.push(...play(1)), play(2)');
    await page.waitForFunction(
      `(rewind.frame === 36 && game.game.scene.getScene('menu').load.update(), game.game.scene.isActive('menu'))`,
    );
    await page.evaluate('pictures.push(...play(10))');

    const wrong = 'pictures.flatMap((picture, frame) => (frame === 0 || look(frame) === picture ? [] : [frame]))';
    expect(await page.evaluate(wrong)).toEqual([]);
    expect(await page.evaluate('rewind.replay()')).toEqual({ ok: true, frames: 46 });
    expect(await page.evaluate(wrong)).toEqual([]);

    expect(await page.evaluate('look(10), rewind.resume(), play(10).join() === pictures.slice(11, 21).join()')).toBe(
      true,
    );
    await page.keyboard.press('Space');
    expect(await page.evaluate(`play(1), [level.jumps, game.game.scene.isActive('menu')]`)).toEqual([1, false]);
  });

  test("a destroyed object's texture is freed once the history no longer shows it", async () => {
    const page = await startLevel('{ maxFrames: 10 }', version);
    const isKept = await page.evaluate(`(() => {
    const { texture } = level.children.list.find(({ type }) => type === 'RenderTexture');
    play(42), look(36), look(44), rewind.resume();
    return [1, 12].map((ticks) => (play(ticks), texture.manager !== null));
  })()`);
    expect(isKept).toEqual([true, false]);
  });

  test('a touch that moves is replayed, wherever the canvas is by then', async () => {
    const page = await startLevel('{}', version, { hasTouch: true });
    await page.locator('canvas').tap({ position: { x: 140, y: 20 } });
    await page.evaluate(`{
      const { canvas } = game.game;
      for (const [type, x] of [['touchstart', 30], ['touchmove', 50]]) {
        const touch = new Touch({ identifier: 7, target: canvas, pageX: x + 8, pageY: 98, clientX: x + 8, clientY: 98 });
        canvas.dispatchEvent(new TouchEvent(type, { changedTouches: [touch], bubbles: true }));
      }
    }`);
    expect(await page.evaluate('play(2), [level.clicked, level.input.activePointer.x]')).toEqual([['over'], 50]);
    await page.evaluate(`document.body.style.padding = '200px'; game.game.scale.refresh()`);
    expect(await page.evaluate('rewind.replay()')).toMatchObject({ ok: true, frames: 4 });
  });

  test('a file with keys and clicks loads into a fresh game, and replays there', async () => {
    const page = await startLevel('{}', version);
    await page.evaluate(`document.body.appendChild(document.createElement('button')).append('Save')`);
    await page.keyboard.press('Space');
    await page.keyboard.down('ArrowLeft');
    await clickAt(page, 140, 20);
    await page.getByRole('button').click();
    const [bytes, picture] = await page.evaluate<[number[], number]>(
      '(play(2), [[...rewind.save()], pictureOf(game)])',
    );

    const fresh = await startLevel('{}', version);
    await fresh.evaluate(`rewind.load(new Uint8Array([${bytes}]))`);
    const state = '[level.jumps, level.clicked, level.keys.left.isDown, pictureOf(game)]';
    expect(await fresh.evaluate(state)).toEqual([1, ['over'], true, picture]);
    expect(await fresh.evaluate('rewind.replay()')).toMatchObject({ ok: true, frames: 4 });
  });

  test("a throw pauses on the crash, and Phaser's own loop goes on drawing", async () => {
    const page = await startLevel('{}', version);
    await page.evaluate(`{
      window.second = pictureOf(game);
      level.events.once('update', () => { throw new Error('Out of coins'); });
      game.game.loop.start(game.game.step.bind(game.game));
    }`);
    const drawsAgain = `new Promise((resolve) => game.game.events.once('postrender', () => setTimeout(resolve)))`;
    await page.waitForFunction('rewind.paused');
    expect(await page.evaluate('[rewind.frame, rewind.history.crash.message]')).toEqual([3, 'Out of coins']);
    expect(browser.takeErrors()).toEqual([expect.stringContaining('Out of coins')]);

    await page.evaluate(`rewind.seek(2), ${drawsAgain}`);
    expect(await page.evaluate('pictureOf({ draw: () => game.game.canvas }) === second')).toBe(true);
    await page.evaluate('rewind.resume()');
    await page.waitForFunction('rewind.frame > 4');
  });
});

test("random calls with an inset camera give the same pixels on Phaser 3.60's canvas renderer", async () => {
  const page = await openGame(browser, 'phaser', 'phaser-3.60');
  const result = await page.evaluate(`compareRandomPlay(randomGameFor('CANVAS'), 1)`);
  expect(result).toEqual({ wrong: undefined, isVaried: true, warnings: [] });
});

test('with recording off, a throw is left to end the step', async () => {
  const page = await startLevel('{ enabled: false }');
  await page.evaluate(`level.events.once('update', () => { throw new Error('Out of coins'); }), 0`);
  await expect(page.evaluate('play(1)')).rejects.toThrow('Out of coins');
});

test("with recording off, Phaser's classes are left as they are", async () => {
  const page = await openGame(browser, 'phaser');
  const changed = await page.evaluate(`(async () => {
    const { Text, TileSprite } = Phaser.GameObjects;
    const methods = () => [Text.prototype.preDestroy, TileSprite.prototype.preDestroy, Phaser.Textures.DynamicTexture.prototype.fill];
    const before = methods();
    const changed = [];
    for (const enabled of [false, true]) {
      await start((rewind) => createGame(rewind, Phaser.CANVAS), { enabled });
      changed.push(methods().filter((method, index) => method !== before[index]).length);
    }
    return changed;
  })()`);
  expect(changed).toEqual([0, 3]);
});

test("a root's options hold for the whole game, from any call", async () => {
  const page = await openGame(browser, 'phaser');
  const result = await page.evaluate(`(async () => {
    let restores = 0;
    const options = { ignore: ['jumps'], afterRestore: () => restores++ };
    const { rewind, game, play } = await start((rewind) => createGame(rewind, Phaser.CANVAS, options));
    const { level } = game;
    trackPhaser(rewind, 'menu', game.game.scene.getScene('menu'), { ignore: ['note'] });
    level.hero.note = 0;
    play(1);
    level.jumps = level.score = level.hero.note = 5;
    play(1);
    rewind.seek(1);
    return [level.jumps, level.hero.note, level.score, restores];
  })()`);
  expect(result).toEqual([5, 5, 0, 1]);
});

test("the game's own hidden state gets a warning", async () => {
  const page = await startLevel();
  await page.evaluate(`{ let steps = 0; level.events.on('update', () => (level.score = ++steps)); play(1) }`);
  expect(await page.evaluate('look(3), warnings')).toEqual([expect.stringContaining('(1): steps at')]);
});

test('a seek back past the painting of a RenderTexture says that its pixels stay', async () => {
  const page = await startLevel();
  await page.evaluate(
    `level.children.list.find(({ type }) => type === 'RenderTexture').fill(0xff0000).render(), play(2)`,
  );
  expect(await page.evaluate('look(3), warnings')).toEqual([]);
  expect(await page.evaluate('look(2), look(1), warnings')).toEqual([expect.stringContaining('RenderTexture')]);
});

test("a pause holds the game and its camera still while Phaser's loop goes on, and a step runs one update", async () => {
  const page = await startLevel();
  const result = await page.evaluate(`(() => {
    const last = play(10).at(-1);
    rewind.pause();
    const moved = play(10).filter((picture) => picture !== last).length;
    const before = level.time.now;
    rewind.step();
    play(3);
    return { moved, frame: rewind.frame, elapsed: level.time.now - before, x: rewind.history.get('level.hero.x') === level.hero.x };
  })()`);
  expect(result).toEqual({ moved: 0, frame: 13, elapsed: 20, x: true });
});

test('input is dropped in a pause, and a resume goes by what is really held', async () => {
  const page = await startLevel();
  await page.keyboard.down('ArrowLeft');
  await page.mouse.move(30, 30);
  await page.mouse.down();
  await page.evaluate('play(4), rewind.seek(5)');
  const held = '[level.keys.left.isDown, level.keys.right.isDown, level.input.activePointer.isDown, level.jumps]';
  await page.keyboard.up('ArrowLeft');
  await page.mouse.up();
  await page.keyboard.down('ArrowRight');
  await page.keyboard.press('Space');
  expect(await page.evaluate(`play(1), ${held}`)).toEqual([true, false, true, 0]);
  expect(await page.evaluate(`rewind.resume(), play(1), ${held}`)).toEqual([false, true, false, 0]);
  expect(await page.evaluate('rewind.replay()')).toEqual({ ok: true, frames: 6 });
});

test('why() finds the line of a key handler', async () => {
  const page = await startLevel();
  await page.keyboard.press('Space');
  const write = await page.evaluate(`play(3), rewind.why('level.jumps')`);
  expect(write).toMatchObject({ frame: 3, before: 0, after: 1, stack: expect.stringContaining('InputQueue.deliver') });
});

test('rewinds leave no canvases or textures behind, and a replay plays no sound', async () => {
  const page = await startLevel();
  const [first, later] = await page.evaluate<number[][]>(`[3, 10].map((rounds) => {
    for (let round = 0; round < rounds; round++) play(20), look(2), rewind.resume();
    return [Phaser.Display.Canvas.CanvasPool.pool.length, game.game.textures.getTextureKeys().length];
  })`);
  expect(later).toEqual(first);

  const sounds = await page.evaluate(`(() => {
    let sounds = 0;
    level.sound.play = () => ++sounds;
    level.events.on('update', () => level.sound.play('beep'));
    play(3);
    return [rewind.replay().ok, sounds];
  })()`);
  expect(sounds).toEqual([true, 3]);
});

test("it finds the game's own copy of Phaser, and says what is wrong", async () => {
  const page = await openGame(browser, 'phaser');
  const result = await page.evaluate(`new Promise((resolve) => {
    const { Phaser } = window;
    const failureOf = (...args) => { try { trackPhaser(...args); } catch (error) { return error.message; } };
    new Phaser.Game({ type: Phaser.HEADLESS, banner: false, scene: { create() {
      const rewind = createRewind();
      const failures = [failureOf(rewind, 'level', this.game)];
      delete window.Phaser;
      failures.push(failureOf(rewind, 'level', this));
      failures.push(failureOf(createRewind({ enabled: false }), 'level', this));
      this.scale.transformX = undefined;
      failures.push(failureOf(rewind, 'level', this, { Phaser }));
      failures.push(failureOf(createRewind({ enabled: false }), 'level', this, { Phaser }));
      delete this.scale.transformX;
      failures.push(failureOf(rewind, 'level', this, { Phaser, ignore: 'score' }));
      window.Phaser = Phaser;
      trackPhaser(rewind, 'level', this);
      failures.push(failureOf(createRewind(), 'level', this));
      this.events.on('update', () => (this.roll = Phaser.Math.RND.frac()));
      setTimeout(() => {
        this.game.loop.stop();
        for (let step = 1; step <= 5; step++) this.game.headlessStep(performance.now() + step * 16, 16);
        resolve({ failures, ok: rewind.history.last >= 5 && rewind.replay().ok });
      });
    } } });
  })`);
  const failures = [
    /a Scene that has started/,
    /\{ Phaser \}/,
    undefined,
    /Phaser 3\.60 to 4/,
    undefined,
    /ignore of trackPhaser/,
    /another rewind/,
  ];
  expect(result).toEqual({ failures: failures.map((message) => message && expect.stringMatching(message)), ok: true });
});
