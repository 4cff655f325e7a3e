// A bundler's plugin puts this module first in a bundle of rewritten files.
import { installRuntime } from './install.js';

installRuntime();
