import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { TickbackError } from '../../base/errors.js';

export interface Listening {
  port: number;
  close(): Promise<void>;
}

export async function listen(server: Server, port: number, host: string): Promise<Listening> {
  await once(server.listen(port, host), 'listening').catch((cause: NodeJS.ErrnoException) => {
    if (cause.code === 'EADDRINUSE') {
      const message = `Port ${port} of ${host} is in use. Stop what is using it, choose another port, or leave the port out to get a free one.`;
      throw new TickbackError('PORT_IN_USE', message, { cause });
    }
    const message = `Cannot listen on port ${port} of ${host} (${cause.code}). Choose an address of this machine, and a port above 1023.`;
    throw new TickbackError('CANNOT_LISTEN', message, { cause });
  });
  // Running out of file handles, say, must not end the game.
  server.on('error', () => undefined);

  return {
    port: (server.address() as AddressInfo).port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
