import { useLayoutEffect, useState } from 'preact/hooks';
import { Subject } from 'rxjs';
import { messageOf } from '../../base/errors.js';
import { host } from '../../base/host.js';
import { nextTask } from '../../base/scheduler.js';
import type { ConsoleAnswer, ConsoleStatus } from '../../inspector/types.js';
import type { Panel } from '../model.js';
import { traceText } from '../source.js';
import { PageControls } from './controls.js';
import { takeSettings } from './settings.js';

const MAX_ENTRIES = 200;
const WATCHING_MS = 100;
/** The game or another viewer may add a watch, and an open panel should come to show it. */
const IDLE_MS = 1000;

export interface Entry {
  id: number;
  /** Absent for a report that no line asked for. */
  line?: string;
  answer?: ConsoleAnswer;
}

/** What the console tab remembers while another tab is shown. All that it knows of the game comes by the inspector. */
export class ConsoleModel {
  readonly changes = new Subject<void>();
  entries: Entry[] = [];
  history: string[] = [];
  status: ConsoleStatus = { watches: [], pins: [], notices: [] };
  private readonly controls: PageControls;
  private nextId = 0;
  private lastNotice: number | undefined;
  private timer: number | undefined;
  private lastLine: Promise<unknown> = Promise.resolve();
  private isStarted = false;
  private isSending = false;
  private hasUnsent = false;

  constructor(private readonly panel: Panel) {
    this.controls = new PageControls(panel.root, () => void this.sendControls());
  }

  start(): () => void {
    const { panel } = this;
    let wasOpen = panel.isOpen;
    const stopControls = this.controls.start();
    const opening = panel.changes.subscribe(() => {
      if (panel.isOpen && !wasOpen) this.refreshIn(0);
      wasOpen = panel.isOpen;
    });
    this.isStarted = true;
    this.refreshIn(0);
    return () => {
      this.isStarted = false;
      host.clearTimeout(this.timer);
      opening.unsubscribe();
      stopControls();
    };
  }

  /** A line waits for the one before it, which may be running in slices. */
  async run(line: string): Promise<void> {
    const entry = this.add({ line });
    if (this.history.at(-1) !== line) this.history.push(line);
    const sending = this.lastLine.then(() => this.send(line));
    this.lastLine = sending;
    const answer = await sending;
    // Source maps can be fetched only for a game that runs in this page.
    if (answer.ok && this.panel.status?.moves === 'game' && /^\s*why\s/i.test(line))
      answer.text = await traceText(answer.text);
    entry.answer = answer;
    this.changes.next();
    await this.refresh();
  }

  /** Gives no completions if the game cannot be reached. */
  complete(line: string): Promise<string[]> {
    return this.panel.target.completeLine({ line, panel: this.panel.settings }).catch(() => []);
  }

  async loadHistory(): Promise<void> {
    const kept = await this.panel.target.consoleHistory({}).catch(() => []);
    // A read-only viewer's lines are not kept by the game.
    if (this.entries.every(({ line }) => line === undefined)) this.history = kept;
  }

  clear(): void {
    this.entries = [];
    this.changes.next();
  }

  private async send(line: string): Promise<ConsoleAnswer> {
    const { panel } = this;
    // The line runs in a later task, since handling the key is already slow on a busy page.
    await nextTask();
    try {
      const sent = structuredClone(panel.settings);
      const answer = panel.status?.game?.readOnly
        ? await panel.target.queryLine({ line, panel: sent })
        : await panel.target.runLine({ line, panel: sent, controls: this.controls.read() });
      const refusal = answer.ok ? takeSettings(panel, sent, answer.panel) : undefined;
      return refusal ? { ok: false, text: refusal } : answer;
    } catch (error) {
      return { ok: false, text: messageOf(error) };
    }
  }

  private add(entry: Omit<Entry, 'id'>): Entry {
    this.entries = [...this.entries.slice(1 - MAX_ENTRIES), { ...entry, id: this.nextId++ }];
    this.changes.next();
    return this.entries.at(-1)!;
  }

  private async refresh(): Promise<void> {
    const { panel, status: before } = this;
    const readsSettings = before.watches.some(({ path }) => path.startsWith('panel'));
    const status = await panel.target
      .consoleStatus({ panel: readsSettings ? panel.settings : undefined })
      .catch(() => undefined);
    if (status && JSON.stringify(status) !== JSON.stringify(before)) {
      const news = status.notices.filter(({ serial }) => serial > (this.lastNotice ?? Infinity));
      this.status = status;
      for (const { text } of news) this.add({ answer: { ok: false, text } });
      if (news.length > 0 && panel.settings.tab !== 'console') panel.say({ tone: 'error', text: news.at(-1)!.text });
      this.changes.next();
    }
    if (status) this.lastNotice = status.notices.at(-1)?.serial ?? 0;
    if (this.status.watches.length + this.status.pins.length > 0) this.refreshIn(WATCHING_MS);
    else if (panel.isOpen && !panel.status?.file) this.refreshIn(IDLE_MS);
  }

  private refreshIn(ms: number): void {
    host.clearTimeout(this.timer);
    if (this.isStarted) this.timer = host.setTimeout(() => void this.refresh(), ms);
  }

  /** The pointer moves faster than a remote game answers, so only its latest position is kept waiting. */
  private async sendControls(): Promise<void> {
    if (this.status.pins.length === 0 || this.panel.status?.game?.readOnly) return;
    this.hasUnsent = true;
    if (this.isSending) return;
    this.isSending = true;
    while (this.hasUnsent) {
      this.hasUnsent = false;
      await this.panel.target.setControls(this.controls.read()).catch(() => undefined);
    }
    this.isSending = false;
  }
}

const models = new WeakMap<Panel, ConsoleModel>();

export function modelOf(panel: Panel): ConsoleModel {
  return models.get(panel) ?? models.set(panel, new ConsoleModel(panel)).get(panel)!;
}

/** Returns the model, and redraws the component whenever it changes. */
export function useModel(panel: Panel): ConsoleModel {
  const model = modelOf(panel);
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const subscription = model.changes.subscribe(() => redraw({}));
    return () => subscription.unsubscribe();
  }, [model]);
  return model;
}
