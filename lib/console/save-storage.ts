import { describeBytes, TickbackError } from '../base/errors.js';
import { type PageStorage, realStorage } from '../base/host.js';

export const DEFAULT_FOLDER = 'tickback-saves';
export const MAX_FILE_BYTES = 16 * 2 ** 20;

/** Named texts that outlast the game: the files of one folder, or a page's storage. Callers check the names. */
export interface SaveStorage {
  /** Where a name is kept, in words. */
  locate(name: string): string;
  names(): string[];
  read(name: string): string | undefined;
  write(name: string, text: string): void;
}

const host = (globalThis as { process?: Partial<NodeJS.Process> }).process;
const isNode = host?.versions?.node !== undefined && !('document' in globalThis);

export function openSaveStorage(folder: string): SaveStorage {
  const storage = isNode ? undefined : realStorage();
  if (storage) return pageStorage(storage, folder);
  if (!isNode) return missingStorage('This page or worker has no localStorage. Allow site data to save values.');
  if (host?.getBuiltinModule) return folderStorage(host as NodeJS.Process, folder);
  return missingStorage(`Saving to a folder needs Node 20.16 or later, and this is ${host?.version}. Upgrade Node.`);
}

function pageStorage({ getItem, setItem, key }: PageStorage, folder: string): SaveStorage {
  const prefix = `${folder}/`;
  return {
    locate: (name) => `${prefix}${name} in the browser's storage`,
    names(): string[] {
      const keys: string[] = [];
      for (let each; (each = key(keys.length)) !== null;) keys.push(each);
      return keys.filter((each) => each.startsWith(prefix)).map((each) => each.slice(prefix.length));
    },
    read: (name) => getItem(prefix + name) ?? undefined,
    write: (name, text) => setItem(prefix + name, text),
  };
}

function folderStorage(node: NodeJS.Process, given: string): SaveStorage {
  const path = node.getBuiltinModule('node:path');
  const fs = node.getBuiltinModule('node:fs');
  const folder = path.resolve(node.cwd(), given);
  const locate = (name: string): string => path.join(folder, name);
  return {
    locate,
    names: () => (fs.existsSync(folder) && fs.statSync(folder).isDirectory() ? fs.readdirSync(folder) : []),
    read(name): string | undefined {
      const file = locate(name);
      const stats = fs.lstatSync(file, { throwIfNoEntry: false });
      if (!stats) return undefined;
      // A link could lead out of the folder.
      if (!stats.isFile()) unreadable(`${file} is a link or a folder. Put the file itself there.`);
      if (stats.size > MAX_FILE_BYTES) unreadable(`${file} is over ${describeBytes(MAX_FILE_BYTES)}. Split it.`);
      const bytes = fs.readFileSync(file);
      try {
        return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
      } catch {
        return unreadable(`${file} is not UTF-8 text. Save it again with the encoding UTF-8.`);
      }
    },
    write(name, text): void {
      // A rename leaves the old file whole if the disk fills, and replaces a link instead of following it.
      const draft = locate(`.${name}.${node.pid}.tmp`);
      fs.mkdirSync(folder, { recursive: true });
      try {
        fs.writeFileSync(draft, text, { flag: 'wx' });
        fs.renameSync(draft, locate(name));
      } finally {
        fs.rmSync(draft, { force: true });
      }
    },
  };
}

function missingStorage(reason: string): SaveStorage {
  const refuse = (): never => unreadable(reason);
  return { locate: () => `nowhere. ${reason}`, names: refuse, read: refuse, write: refuse };
}

function unreadable(message: string): never {
  throw new TickbackError('STORAGE_FAILED', message);
}
