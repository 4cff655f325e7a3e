import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runScript } from '../support/processes.js';
import { newFolder } from './game.js';

describe('in a process of its own', () => {
  function runLines(cwd: string, lines: string[], prelude = '') {
    const script = join(newFolder(), 'game.ts');
    const source = `${prelude}
      const [{ createRewind }, { createConsole }] = [await import('tickback'), await import('tickback/console')];
      const rewind = createRewind();
      rewind.track('game', { hp: 1 });
      const shell = createConsole(rewind);
      console.log(JSON.stringify([${JSON.stringify(lines)}.map((line) => shell.run(line).text).at(-1), shell.history]));`;
    writeFileSync(script, source);
    return JSON.parse(runScript(script, { cwd }));
  }

  test('saves, aliases and the history outlast the game, with no set-up', () => {
    const cwd = newFolder();
    const first = ['hp = 7', 'save game slot', 'alias back load game slot'];
    runLines(cwd, first);
    expect(runLines(cwd, ['back', 'hp'])).toEqual(['7', [...first, 'back', 'hp']]);
    expect(readdirSync(join(cwd, 'tickback-saves')).sort()).toEqual(['.console.json', 'slot.json']);
  });

  test('a Node without getBuiltinModule is told what it needs', () => {
    const [text] = runLines(newFolder(), ['save game slot'], 'delete process.getBuiltinModule;');
    expect(text).toContain('needs Node 20.16 or later');
  });
});
