import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CHECKOUT, run, temporaryFolder } from '../support/processes.js';

const GAME = `
  const rewind = createRewind();
  const game = rewind.track('game', { x: 0, hp: tracked(3) });
  const tick = rewind.loop(() => { game.x += 10; game.hp.value--; });
  tick(); tick(); tick();
  rewind.seek(1);
  console.log(JSON.stringify(game));`;

const PROGRAMS = {
  'import.mjs': `import { createRewind, tracked } from 'tickback'; ${GAME}`,
  'require.cjs': `const { createRewind, tracked } = require('tickback'); ${GAME}`,
  // A game can end up with both copies, when one of its dependencies uses the other format.
  'mixed.mjs': `
    import { createRequire } from 'node:module';
    import { createRewind } from 'tickback';
    const { tracked } = createRequire(import.meta.url)('tickback'); ${GAME}`,
};

/** The oldest TypeScript that is supported, and the first whose Blob refuses a plain Uint8Array. */
const OLD_COMPILERS = ['5.4.5', '5.9.3'];
const ENTRIES = Object.entries(JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8')).exports);
/** The types of these import those of their engine, which the project does not have. */
const NEEDS_ENGINE = /matter|planck/;

const TYPED_GAME = `
  ${ENTRIES.filter(([name]) => !NEEDS_ENGINE.test(name))
    .map(([name], index) => `export * as entry${index} from 'tickback${name.slice(1)}';`)
    .join('\n')}
  import { createRewind, tracked } from 'tickback';
  import * as full from 'tickback';
  import * as off from 'tickback/off';
  import { previousRun } from 'tickback/browser';
  export const interchangeable: [typeof full, typeof off] = [off, full];
  export const rewind = createRewind();
  export const hp: number = rewind.track('game', { hp: tracked(3) }).hp.value;
  export const bytes = rewind.save();
  export const blobs = [new Blob([bytes]), previousRun().then((run) => run && new Blob([run.bytes]))];
  // @ts-expect-error The types must not have decayed to any.
  rewind.save().nonsense;`;

const folder = temporaryFolder();
const repository = join(folder, 'repository');
let fromGit;
const bin = (name) => join(CHECKOUT, 'node_modules/.bin', name);

// Building in a copy leaves the checkout alone, and shows that the package needs no ignored file.
beforeAll(() => {
  const files = run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0');
  for (const file of files.filter((name) => name && existsSync(join(CHECKOUT, name)))) {
    cpSync(join(CHECKOUT, file), join(repository, file));
  }
  const settings = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const command of [['init'], ['add', '.'], ['commit', '-m', 'Copy the checkout']]) {
    run('git', [...settings, ...command], repository);
  }
  fromGit = installInNewProject('from-git', `git+${pathToFileURL(repository)}`);
}, 600_000);
afterAll(() => rmSync(folder, { recursive: true }));

function installInNewProject(name, source) {
  const project = join(folder, name);
  mkdirSync(project);
  for (const [file, code] of Object.entries({ ...PROGRAMS, 'package.json': '{}' }))
    writeFileSync(join(project, file), code);
  run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', source], project);
  return project;
}

const restoredBy = (program, project) => JSON.parse(run(process.execPath, [program], project));

describe('the packed tarball', () => {
  let tarball, project, files;

  // npm installs from git by building and packing as `npm pack` does. Archiving what it unpacked saves another build.
  beforeAll(() => {
    const packed = join(folder, 'package');
    cpSync(join(fromGit, 'node_modules/tickback'), packed, { recursive: true });
    run('tar', ['-czf', 'tickback.tgz', 'package'], folder);
    tarball = join(folder, 'tickback.tgz');
    files = readdirSync(packed, { recursive: true })
      .filter((file) => statSync(join(packed, file)).isFile())
      .map((file) => file.replaceAll(sep, '/'));
    project = installInNewProject('from-tarball', tarball);
  }, 600_000);

  test.each(Object.keys(PROGRAMS))('restores a frame in %s', (program) => {
    expect(restoredBy(program, project)).toEqual({ x: 10, hp: 2 });
  });

  test.each(["await import('tickback/node')", "require('tickback/node')"])('serves its own page after %s', (entry) => {
    const program = `(async () => {
      const server = await (${entry}).serveInspector();
      console.log(await (await fetch(server.url)).text());
      await server.close();
    })()`;
    expect(run(process.execPath, ['--eval', program], project)).toContain('three.js authors');
  });

  describe.each([
    ['import', (entry) => `(await import('tickback/${entry}'))`],
    ['require', (entry) => `require('tickback/${entry}')`],
  ])('after %s', (how, load) => {
    test('has its plugins, and the scripts that they put into a page', () => {
      const program = `(async () => {
        const plugins = [${['esbuild', 'webpack'].map((entry) => `${load(entry)}.default()`)}];
        const { generateBundle } = ${load('vite')}.default({ record: true }).at(-1);
        await generateBundle.handler.call({ emitFile: ({ source }) => console.log(plugins.map(Object.keys), source) }, {}, {});
      })()`;
      expect(run(process.execPath, ['--eval', program], project)).toMatch(/setup[^]*apply[^]*savePrevious/);
    });

    test.each(['cjs', 'mjs'])('of tickback/register, rewinds a variable in a .%s file', (format) => {
      const game = `import('tickback').then(({ createRewind }) => {
        const rewind = createRewind();
        const tick = rewind.loop(() => void score++);
        tick(); tick(); tick();
        rewind.seek(1);
        console.log(score);
      });
      let score = 0;`;
      writeFileSync(join(project, `plain.${format}`), game);
      expect(run(process.execPath, [`--${how}`, 'tickback/register', `plain.${format}`], project)).toBe('1\n');
    });
  });

  test('uses every package that it depends on', () => {
    const { dependencies } = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));
    const modules = files.filter((file) => /^dist\/esm\/.*\.js$/.test(file));
    const text = modules.map((file) => readFileSync(join(folder, 'package', file), 'utf8')).join('');
    const isUsed = (name) => new RegExp(`(?:from |\\()['"]${name}['"/]`).test(text);
    expect(Object.keys(dependencies).filter((name) => !isUsed(name))).toEqual([]);
  });

  test('holds the build, the manual and nothing else of the checkout', () => {
    expect(files.filter((file) => !/^(?:dist|docs)\//.test(file)).sort()).toEqual([
      'LICENSE',
      'README.md',
      'package.json',
    ]);
    expect(files).toContain('docs/tracking.md');
  });

  test('keeps its inner modules private', () => {
    const reachIn = () => run(process.execPath, ['--eval', `require('tickback/dist/cjs/lib/rewind.js')`], project);
    expect(reachIn).toThrow('ERR_PACKAGE_PATH_NOT_EXPORTED');
  });

  describe('its types', () => {
    beforeAll(() => {
      const compilers = OLD_COMPILERS.map((version) => `typescript-${version}@npm:typescript@${version}`);
      run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', '--no-bin-links', ...compilers], project);
      for (const file of ['typed.mts', 'typed.cts']) writeFileSync(join(project, file), TYPED_GAME);
    }, 600_000);

    test.each([...OLD_COMPILERS, 'of this checkout'])('compile in both formats under TypeScript %s', (version) => {
      const tsc = OLD_COMPILERS.includes(version) ? `node_modules/typescript-${version}/bin/tsc` : bin('tsc');
      const flags = '--strict --declaration --emitDeclarationOnly --outDir out --skipDefaultLibCheck --module node16';
      expect(run(process.execPath, [tsc, ...flags.split(' '), 'typed.mts', 'typed.cts'], project)).toBe('');
    });

    test('declare no class but the error, and nothing for inner modules', () => {
      const declarations = files.filter((file) => file.endsWith('.d.ts'));
      const text = declarations.map((file) => readFileSync(join(folder, 'package', file), 'utf8')).join('');
      expect(new Set(text.match(/(?<=declare (?:abstract )?class )\w+/g))).toEqual(new Set(['TickbackError']));
      const entries = ENTRIES.flatMap(([, formats]) => Object.values(formats)).map((file) => file.slice(2, -3));
      const others = declarations.filter((file) => !entries.includes(file.slice(0, -5)));
      expect(others.filter((file) => !/^dist\/\w+\/types\//.test(file))).toEqual([]);
    });
  });

  test('satisfies publint and attw', () => {
    expect(() => run(bin('publint'), ['run', tarball, '--strict'])).not.toThrow();
    expect(() => run(bin('attw'), [tarball, '--profile', 'node16'])).not.toThrow();
  });
});

test('an install from a git URL builds itself', () => {
  expect(restoredBy('import.mjs', fromGit)).toEqual({ x: 10, hp: 2 });
  expect(restoredBy('require.cjs', fromGit)).toEqual({ x: 10, hp: 2 });
});
