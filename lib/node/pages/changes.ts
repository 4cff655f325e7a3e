import type { Server } from 'node:http';
import { dirname } from 'node:path';
import { watch } from 'chokidar';
import { WebSocketServer } from 'ws';
import { messageOf, warn } from '../../base/errors.js';
import { isOwnHost } from '../server/access.js';
import { CHANGES_SOCKET } from './launch-tags.js';

export interface Changes {
  watch(file: string | undefined): void;
  close(): Promise<void>;
}

/** An editor writes a file in several steps, and a bundler writes several files. */
const QUIET_MS = 100;

/** Tells every open page when a watched file has been saved. */
export function watchChanges(server: Server, host: string): Changes {
  const pages = new WebSocketServer({ noServer: true, maxPayload: 1 });
  server.on('upgrade', (request, socket, head) => {
    const { host: asked = '', origin } = request.headers;
    if (request.url !== CHANGES_SOCKET || !isOwnHost(asked, host) || origin !== `http://${asked}`) socket.destroy();
    else pages.handleUpgrade(request, socket, head, (page) => page.on('error', () => page.terminate()));
  });

  const files = new Set<string>();
  const folders = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  // Folders are watched, since a file that is removed and then written again is a new file.
  const watcher = watch([], { ignoreInitial: true, depth: 0 });
  watcher.on('error', (error) => warn(`A saved file may go unnoticed (${messageOf(error)}). Reload the page by hand.`));
  watcher.on('all', (event, file) => {
    if (!files.has(file) || event === 'unlink') return;
    clearTimeout(timer);
    timer = setTimeout(() => pages.clients.forEach((page) => page.send('changed')), QUIET_MS);
  });

  return {
    watch(file) {
      if (file === undefined) return;
      files.add(file);
      if (!folders.has(dirname(file))) watcher.add(dirname(file));
      folders.add(dirname(file));
    },
    close() {
      clearTimeout(timer);
      for (const page of pages.clients) page.terminate();
      return watcher.close();
    },
  };
}
