// A bundler's plugin puts this module first in a bundle of rewritten files.
import { installRuntime } from '../rewrite/runtime/install.js';
import { offerEngines } from './index.js';

installRuntime();
offerEngines();
