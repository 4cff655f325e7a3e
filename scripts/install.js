// Installs what a fresh clone lacks: the packages, and with --browsers what the tests run in. It needs nothing but Node and npm.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { findChromium } from './chromium.js';
import { findProgram, missingMessage, PROGRAMS } from './programs.js';

/**
 * @param {string} command
 * @returns {boolean} Whether it succeeded.
 */
function run(command) {
  console.error(`> ${command}`);
  return spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0;
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/** @returns {boolean} Whether each direct dependency is installed, at the version that the lockfile names. */
function hasPackages() {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  return Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies }).every((name) => {
    const folder = `node_modules/${name}`;
    const manifest = `${folder}/package.json`;
    return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === packages[folder].version;
  });
}

/**
 * Only root gets Debian's packages: running the tests must not ask for more rights than the user has.
 * @param {string} packages
 * @returns {boolean} Whether it succeeded.
 */
function installFromDebian(packages) {
  if (process.getuid?.() !== 0) return false;
  // Ubuntu has apt too, but its package of that name only points to a snap.
  if (!existsSync('/etc/os-release') || !/^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'))) return false;
  const apt = 'env DEBIAN_FRONTEND=noninteractive apt-get -qq';
  return run(`${apt} update`) && run(`${apt} install -y --no-install-recommends ${packages}`);
}

// Without --ignore-scripts npm would also build the package, which neither the sandbox nor the tests need.
if (!hasPackages() && !run('npm install --include=dev --ignore-scripts --no-audit --no-fund')) {
  fail('The packages could not be installed. Mend what npm reported above, and try again.');
}

if (process.argv.includes('--browsers')) {
  const hasChromium =
    (await findChromium()) ||
    installFromDebian('chromium fonts-liberation') ||
    run('npx playwright-core install chromium --no-shell');
  if (!hasChromium) {
    fail('The tests need Chrome or Chromium, and neither could be installed. Put one on PATH, or set CHROME_PATH.');
  }
  // Few tests need these, so the others still run without them.
  for (const name of /** @type {const} */ (['firefox', 'jsc'])) {
    if (!findProgram(name) && !PROGRAMS[name].debianPackages.some(installFromDebian))
      console.error(missingMessage(name));
  }
}
