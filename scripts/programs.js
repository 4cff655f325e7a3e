// Finds the JavaScript engines that the tests run beside Chromium. It loads before any package is installed.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** `places` are where macOS and Windows keep them, off PATH. A Debian release has one of `debianPackages`. */
export const PROGRAMS = {
  firefox: {
    variable: 'FIREFOX_PATH',
    commands: ['firefox-esr', 'firefox'],
    places: ['/Applications/Firefox.app/Contents/MacOS/firefox', 'C:\\Program Files\\Mozilla Firefox\\firefox.exe'],
    debianPackages: ['firefox-esr'],
  },
  jsc: {
    variable: 'JSC_PATH',
    commands: ['jsc'],
    places: ['/System/Library/Frameworks/JavaScriptCore.framework/Versions/Current/Helpers/jsc'],
    debianPackages: ['libjavascriptcoregtk-4.0-bin', 'libjavascriptcoregtk-bin'],
  },
};

/** @typedef {keyof typeof PROGRAMS} Program */

/**
 * @param {string[]} commands
 * @returns {string[]} Each file that PATH could mean by one of them.
 */
export function onPath(commands) {
  const { PATH = '' } = process.env;
  return PATH.split(delimiter).flatMap((folder) => commands.map((command) => join(folder, command)));
}

/**
 * @param {Program} name
 * @returns {string | undefined}
 */
export function findProgram(name) {
  const { variable, commands, places } = PROGRAMS[name];
  const chosen = process.env[variable];
  return (chosen ? [chosen] : [...onPath(commands), ...places]).find(existsSync);
}

/**
 * @param {Program} name
 * @returns {string}
 */
export function missingMessage(name) {
  const { variable, debianPackages } = PROGRAMS[name];
  return `${name} was not found, so the tests that need it fail. Install it (on Debian: ${debianPackages.join(' or ')}), or set ${variable} to its path.`;
}

/**
 * @param {Program} name
 * @returns {string}
 */
export function requireProgram(name) {
  const path = findProgram(name);
  if (!path) throw new Error(missingMessage(name));
  return path;
}
