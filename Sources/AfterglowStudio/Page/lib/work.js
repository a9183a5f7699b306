import { ask, engine } from './api.js';
import { notify } from './notify.js';

/** @typedef {Record<string, any>} Options */
/** @typedef {{afterglow: number, source: Options, steps: Options[], output?: Options}} Recipe */

/** A screen's work, which is a recipe as `afterglow render` reads it. */
export class Work {
  /** @param {import('./api.js').Tool} tool */
  static async load(tool) {
    const { recipe, start, fault } = await ask('GET', `recipe/${tool}`);
    if (fault) notify(fault, { kind: 'error' });
    return new Work(tool, recipe || start, start);
  }

  /**
   * @param {import('./api.js').Tool} tool
   * @param {string} text
   * @param {string} start What it is reset to.
   */
  constructor(tool, text, start) {
    this.tool = tool;
    this.start = start;
    /** @type {Recipe} */
    this.recipe = JSON.parse(text);
    if (!this.recipe.steps.length) this.recipe.steps.push({ step: tool });
    /** The step that is being edited. */
    this.index = 0;
    /** @type {(() => unknown)[]} */
    this.listeners = [];
  }

  get step() {
    return this.recipe.steps[Math.min(this.index, this.recipe.steps.length - 1)];
  }

  changed() {
    for (const listener of this.listeners) listener();
  }

  /** @param {Options} options Those that are undefined go back to their defaults. */
  put(options) {
    Object.assign(this.step, options);
    this.changed();
  }

  /**
   * One of the step's settings, with the default, the range and the help that the engine declares for it.
   * @param {string} name
   * @returns {import('./controls.js').Value<any>}
   */
  setting(name) {
    const { help, initial, range } = engine.settings[this.tool][name];
    return {
      help,
      range,
      get: () => (this.step[name] === undefined ? initial : this.step[name]),
      put: (value) => this.put({ [name]: String(value) === initial ? undefined : value }),
    };
  }

  reset() {
    /** @param {Recipe} recipe */
    const replace = (recipe) => {
      [this.recipe, this.index] = [recipe, 0];
      this.changed();
    };
    const before = this.recipe;
    replace(JSON.parse(this.start));
    notify('Everything is reset.', { kind: 'done', action: ['Undo', () => replace(before)], topic: 'screen' });
  }
}
