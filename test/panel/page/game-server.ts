// A server of arenas for the browser tests. Each line on stdin is a command, and gets a line of JSON back.
import { createInterface } from 'node:readline';
import { serveInspector } from 'tickback/node';
import { inspectionOf } from '../../../sandbox/arena/inspection.js';
import { createMatch } from '../../../sandbox/arena/match.js';

const server = await serveInspector(JSON.parse(process.argv[2]));
const matches = new Map();
const commands = {
  add(name) {
    const match = createMatch(matches.size + 1);
    for (let count = 0; count < 90; count++) match.tick();
    matches.set(name, { ...match, unlist: server.add(name, match.rewind, inspectionOf(match.arena)) });
  },
  remove: (name) => matches.get(name).unlist(),
  state: (name) => ({ frame: matches.get(name).rewind.frame, paused: matches.get(name).rewind.paused }),
  series: (name, path) => matches.get(name).rewind.history.series(path),
  replay: (name) => matches.get(name).rewind.replay(),
};
commands.add('one');
setInterval(() => matches.forEach(({ tick }) => tick()), 33);
console.log(JSON.stringify(server.url));
for await (const line of createInterface(process.stdin)) {
  const [name, ...args] = JSON.parse(line);
  console.log(JSON.stringify(commands[name](...args) ?? null));
}
process.exit();
