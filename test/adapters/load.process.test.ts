import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { runScript, temporaryFolder } from '../support/processes.js';

const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

it.each(['matter', 'planck', 'rapier2d', 'rapier3d'])(
  '%s loads a file in a fresh process and continues exactly',
  (engine) => {
    const inNewProcess = (mode: string) =>
      JSON.parse(runScript('test/adapters/scripts/save-or-load.ts', { args: [mode, engine, join(folder, engine)] }));
    const { looks } = inNewProcess('save');
    expect(looks).toHaveLength(75);
    expect(inNewProcess('load')).toEqual({
      replay: { ok: true, frames: 75 },
      fromEnd: looks.slice(30),
      fromMiddle: looks,
    });
  },
);
