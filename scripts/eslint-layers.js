// An ESLint rule that keeps imports running one way.
import { readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const { exports: entries } = JSON.parse(readFileSync(resolve(ROOT, 'package.json'), 'utf8'));

/** The folders of lib/, from the top down. A folder may import itself and those on later rows. */
const LAYERS = [
  ['node'],
  ['engines'],
  ['rewrite'],
  ['page'],
  ['panel'],
  ['browser'],
  ['inspector'],
  ['console', 'explore'],
  ['edit', 'flight'],
  ['rewind'],
  ['why'],
  ['replay'],
  ['blind-spots'],
  ['loop'],
  ['timeline'],
  ['capture', 'recording'],
  ['store'],
  ['base'],
];

/** The folders above `rewind` are tools. They reach these only through the rewind and its internals. */
const BEHIND_REWIND = ['why', 'replay', 'blind-spots', 'loop', 'timeline'];

/** The only files that may lie directly in lib/. Each is a public entry, and may import any folder. */
const ENTRY_FILES = ['global', 'index', 'off', 'text'];

/**
 * @param {string} folder
 * @returns {number} -1 for a folder that is no layer.
 */
function rowOf(folder) {
  return LAYERS.findIndex((row) => row.includes(folder));
}

/**
 * @param {string} file
 * @returns {{ top: string, name: string, isLoose: boolean }} `name` is that of the folder under `top`, or of a loose file.
 */
function locate(file) {
  const [top, name = '', ...rest] = relative(ROOT, file).split(sep);
  return { top, name: name.replace(/\.\w+$/, ''), isLoose: rest.length === 0 };
}

/**
 * @param {string} file
 * @returns {string | undefined} Why that file may not lie where it does.
 */
function misplacement(file) {
  const { top, name, isLoose } = locate(file);
  if (top !== 'lib') return undefined;
  if (isLoose)
    return ENTRY_FILES.includes(name) ? undefined : 'Only entries lie directly in lib/. Move it to a folder.';
  return rowOf(name) < 0 ? `lib/${name}/ is not a layer. Give it a row in scripts/eslint-layers.js.` : undefined;
}

/**
 * @param {string} file
 * @param {string} specifier
 * @returns {string | undefined} Why that file may not import that module.
 */
function objection(file, specifier) {
  const from = locate(file);
  if (/^tickback(\/|$)/.test(specifier)) {
    // A bundler's alias from `tickback` to `tickback/off` must switch `attach` off too.
    if (from.top === 'lib' && from.name === 'page' && specifier === 'tickback') return undefined;
    if (from.top === 'lib') return 'Inside lib/, import by relative path.';
    return specifier.replace('tickback', '.') in entries ? undefined : `${specifier} is not in package.json's exports.`;
  }
  if (!specifier.startsWith('.')) return undefined;
  if (!/\.(js|json|css)$/.test(specifier)) return 'End a relative import in .js, or Node cannot load the build.';

  const to = locate(resolve(dirname(file), specifier));
  // These apply the adapters' rules to a game that has called no adapter.
  if (from.top === 'lib' && from.name === 'engines' && to.top === 'adapters') return undefined;
  if (to.top !== from.top) return `${from.top}/ may not reach into ${to.top}/. Only public entries cross that line.`;
  if (from.top !== 'lib') return undefined;
  if (to.isLoose) return 'Import from the file that defines it, not from an entry.';
  if (from.isLoose || from.name === to.name) return undefined;
  if (rowOf(to.name) <= rowOf(from.name)) return `${from.name} may not import ${to.name}, which is not below it.`;
  if (rowOf(from.name) < rowOf('rewind') && BEHIND_REWIND.includes(to.name))
    return `${from.name} may not import ${to.name}. Go through rewind/internals.ts.`;
  return undefined;
}

/** @type {import('eslint').Rule.RuleModule} */
export const layers = {
  meta: { type: 'problem', schema: [] },
  create: (context) => ({
    Program(node) {
      const message = misplacement(context.filename);
      if (message) context.report({ node, message });
    },
    /** @param {import('estree').Literal} node */
    ':matches(ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration, TSImportType) > Literal.source'(
      node,
    ) {
      const message = objection(context.filename, String(node.value));
      if (message) context.report({ node, message });
    },
  }),
};
