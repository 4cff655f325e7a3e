// `node --import tickback/register server.js` rewrites a program's files as Node loads them.
import { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { addHook } from 'pirates';
import { offerEngines } from '../../engines/index.js';
import { installRuntime } from '../../rewrite/runtime/install.js';
import { builtFile } from '../own-files.js';
import { rewriteForNode } from './node-rewriter.js';

installRuntime();
offerEngines();
// Stacks then give the columns of the source.
process.setSourceMapsEnabled(true);
register(pathToFileURL(builtFile('lib/node/plugins/module-hooks.js')));
addHook((code, path) => rewriteForNode(code, path), { exts: ['.js', '.cjs'], ignoreNodeModules: false });
