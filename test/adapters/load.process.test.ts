import { rmSync } from 'node:fs';
import { runScript, temporaryFolder } from '../support/processes.js';

const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

const inNewProcess = (mode: string) =>
  JSON.parse(runScript('test/adapters/scripts/save-or-load.ts', { args: [mode, folder] }));
let saved, loaded;
beforeAll(() => {
  saved = inNewProcess('save');
  loaded = inNewProcess('load');
});

it.each(['matter', 'planck', 'rapier2d', 'rapier3d', 'rapier3d-0.12', 'vue', 'valtio', 'mobx', 'gsap'])(
  '%s loads a file in a fresh process and continues exactly',
  (engine) => {
    const looks = saved[engine];
    expect(looks).toHaveLength(75);
    expect(loaded[engine]).toEqual({ replay: { ok: true, frames: 75 }, fromEnd: looks.slice(30), fromMiddle: looks });
  },
);
