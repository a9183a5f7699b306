import { ask, baseName } from '../lib/api.js';
import { button } from '../lib/controls.js';
import { copyable, openDialog } from '../lib/dialog.js';
import { fill, h, refresh } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { dismiss, notify } from '../lib/notify.js';
import { followExport, runExport } from './exports.js';
import { thumbnail } from './library.js';
import { listResults, review } from './reviewer.js';

/** @typedef {import('../lib/work.js').Recipe} Recipe */

/** What every tool has: a bar, a stage, its actions, a panel of controls, and the way to its results. */
export class Screen {
  /**
   * @param {string} title
   * @param {import('../lib/work.js').Work} work
   * @param {import('./reviewer.js').Configuration} reviewer
   */
  constructor(title, work, reviewer) {
    this.work = work;
    this.reviewer = reviewer;
    this.closing = new AbortController();
    this.source = h('div', 'source');
    this.stage = h('div', 'stage');
    this.transport = h('div', 'transport');
    this.actions = h('div', 'main');
    this.extra = h('div', 'extra');
    this.panel = h('aside', { class: 'panel', 'aria-label': 'Controls' });
    this.latest = h('button', {
      class: 'latest',
      'aria-label': 'Results',
      title: 'Results',
      onclick: () => review(reviewer),
    });
    /** @type {() => {recipe: Recipe, format: string, camera?: boolean, note?: string}} What the command is to do. */
    this.order = () => ({ recipe: work.recipe, format: 'mp4' });
    this.element = h(
      'main',
      `screen ${work.tool}`,
      h(
        'header',
        'top',
        h('h1', {}, title),
        this.source,
        button('Command', () => this.showCommand(), { icon: 'command', kind: 'plain shy' }),
        button('Reset', () => work.reset(), { icon: 'reset', kind: 'plain shy' }),
      ),
      this.stage,
      this.transport,
      h('div', 'actions', this.latest, this.actions, this.extra),
      this.panel,
    );
    work.listeners.push(() => this.refresh());
    document.addEventListener('results', () => this.showLatest(), { signal: this.closing.signal });
    this.onClose(() => dismiss('screen'));
    this.showLatest();
  }

  refresh() {
    refresh(this.element);
  }

  /** @param {() => unknown} listener */
  onClose(listener) {
    this.closing.signal.addEventListener('abort', listener);
  }

  async showLatest() {
    const [name] = await listResults(this.work.tool);
    fill(this.latest, name ? thumbnail(name) : icon('picture'));
  }

  async showCommand() {
    const { recipe, note = '', ...order } = this.order();
    const { command } = await ask('POST', 'command', {
      tool: this.work.tool,
      recipe: JSON.stringify(recipe),
      ...order,
    });
    openDialog(
      'The same, as a command',
      'sheet wide',
      h('p', {}, `Run this on the computer that runs the studio. ${note}`),
      copyable(command, 'Copy'),
    );
  }

  /**
   * Reviews a new result. If the user has moved on meanwhile, it only says that there is one.
   * @param {string | undefined} name
   */
  async made(name) {
    if (!name) return;
    document.dispatchEvent(new Event('results'));
    const open = () => review(this.reviewer, name);
    if (this.closing.signal.aborted || document.querySelector('dialog[open]')) {
      notify(`${baseName(name)} is ready.`, { kind: 'done', action: ['Review', open] });
    } else {
      await open();
    }
  }

  /** @type {(recipe: Recipe, format: string) => Promise<void>} */
  async export(recipe, format) {
    await this.made(await runExport(this.work.tool, recipe, format));
  }

  /** @param {number} id An export that has begun already. */
  async follow(id) {
    await this.made(await followExport(id));
  }
}
