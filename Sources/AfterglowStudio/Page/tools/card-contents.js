import { address, ask, engine } from '../lib/api.js';

/** @typedef {{tag: string, kind: string, hint: string, text: string, outline: number[][], zoom?: number, rotation?: number}} Slot */

/** The photos, words and placements of a card's recipe, each a list of `TAG=VALUE`. */
export class CardContents {
  /** @param {import('../lib/work.js').Work} work */
  constructor(work) {
    this.work = work;
    /** @type {string[]} Photos for which the present template has no slot. */
    this.spare = [];
    /** @type {Record<string, string>} Words that were typed for any template. */
    this.words = {};
  }

  /** @type {(list: string) => Record<string, string>} */
  read(list) {
    /** @type {string[]} */
    const items = [].concat(this.work.step[list] || []);
    return Object.fromEntries(
      items.map((item) => [item.slice(0, item.indexOf('=')), item.slice(item.indexOf('=') + 1)]),
    );
  }

  /** @type {(list: string, values: Record<string, string | undefined>) => void} */
  write(list, values) {
    const entries = Object.entries({ ...this.read(list), ...values }).filter(([, value]) => value !== undefined);
    this.work.step[list] = entries.length ? entries.map((entry) => entry.join('=')) : undefined;
  }

  /** @param {Record<string, string | undefined>} photos By tag. Each is placed anew. */
  setPhotos(photos) {
    this.write('photo', photos);
    this.write('place', Object.fromEntries(Object.keys(photos).map((tag) => [tag, undefined])));
    this.work.changed();
  }

  /** @type {(one: string, other: string) => void} */
  swap(one, other) {
    const photos = this.read('photo');
    this.setPhotos({ [one]: photos[other], [other]: photos[one] });
  }

  /** @type {(tag: string, text: string) => void} */
  setText(tag, text) {
    this.words[tag] = text;
    this.write('text', { [tag]: text });
    this.work.changed();
  }

  /**
   * Takes the photos and words to another template. While there are only samples, samples fill it.
   * @param {string} template
   */
  async moveTo(template) {
    /** @type {{items: Slot[]}} */
    const { items: slots } = await ask('GET', address('slots', template));
    const photos = [
      ...Object.entries(this.read('photo'))
        .sort()
        .map(([, name]) => name),
      ...this.spare,
    ];
    const isSample = photos.every((name) => name.startsWith('samples/'));
    if (isSample) photos.push(...engine.photos.filter((name) => !photos.includes(name)));
    const tags = slots.filter((slot) => slot.kind === 'photo').map((slot) => slot.tag);
    const words = isSample ? this.words : Object.assign(this.words, this.read('text'));
    this.spare = photos.slice(tags.length);
    this.work.recipe.source.file = template;
    Object.assign(this.work.step, { photo: undefined, text: undefined, place: undefined });
    this.write(
      'photo',
      Object.fromEntries(tags.map((tag, index) => [tag, photos[isSample ? index % photos.length : index]])),
    );
    for (const { tag, kind, hint } of slots) {
      if (kind === 'text') this.write('text', { [tag]: tag in words ? words[tag] : (isSample && hint) || undefined });
    }
  }
}
