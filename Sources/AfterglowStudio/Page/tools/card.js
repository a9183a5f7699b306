import { address, engine } from '../lib/api.js';
import { button, choice, section, slider, textField } from '../lib/controls.js';
import { bound, fill, h, titled } from '../lib/dom.js';
import { placeIn } from '../lib/gestures.js';
import { thumbnails } from '../lib/thumbnails.js';
import { acceptDrops, addFiles, needs, pickMedia } from '../parts/library.js';
import { CardContents } from './card-contents.js';
import { CardTable } from './card-table.js';

/** @typedef {import('./card-contents.js').Slot} Slot */

/** @param {import('../parts/screen.js').Screen} screen */
export function cardTool(screen) {
  const { work } = screen;
  const contents = new CardContents(work);
  const fields = h('div', 'stack');
  /** @param {string} tag */
  const pickPhoto = (tag) => pickMedia(needs.picture, (name) => contents.setPhotos({ [tag]: name }));
  /** @param {{tag: string}} slot */
  const select = ({ tag }) => {
    table.light('selected', (table.selected = tag));
    screen.refresh();
  };
  /** @type {CardTable} */
  const table = new CardTable(screen, {
    select,
    swap: (one, other) => [contents.swap(one, other), select({ tag: other })],
    open: ({ tag, kind }) => {
      if (kind === 'photo') return void pickPhoto(tag);
      fields.querySelectorAll('textarea')[slotsOf('text').findIndex((slot) => slot.tag === tag)].focus();
    },
  });
  const { live } = table;
  /** @param {string} kind */
  const slotsOf = (kind) => table.slots.filter((slot) => slot.kind === kind);
  const sendRecipe = () => live.send('recipe', { text: JSON.stringify(work.recipe) });
  work.listeners.push(sendRecipe);
  screen.order = () => ({ recipe: work.recipe, format: 'png' });
  live.on('open', sendRecipe);
  live.on('placed', ({ tag, placement }) => contents.write('place', { [tag]: placement }));

  let design = '';
  live.on('picture', (facts) => {
    table.slots = facts.slots;
    if (facts.design !== design) {
      design = facts.design;
      table.outline(table.slots);
      table.selected = slotsOf('photo').map((slot) => slot.tag)[0] || '';
      fill(
        fields,
        ...slotsOf('text').map(({ tag, text, hint }) =>
          textField(
            titled(tag.replace(/(\d+)$/, ' $1')),
            {
              get: () => ({ [tag]: text, ...contents.read('text') })[tag],
              put: (words) => contents.setText(tag, words),
            },
            hint,
            'textarea',
          ),
        ),
      );
    }
    screen.refresh();
  });

  /**
   * Photos go to the slot that they were dropped on, and then to those that are empty or hold a sample.
   * @type {(files: Iterable<File>, first?: Slot) => Promise<void>}
   */
  const addPhotos = async (files, first) => {
    const names = await addFiles(files, needs.picture);
    const photos = contents.read('photo');
    /** @param {Slot} slot */
    const rank = ({ tag }) =>
      first && first.tag === tag ? 0 : !photos[tag] ? 1 : photos[tag].startsWith('samples/') ? 2 : 3;
    const slots = slotsOf('photo').sort((a, b) => rank(a) - rank(b));
    contents.spare.unshift(...names.slice(slots.length));
    contents.setPhotos(Object.fromEntries(slots.slice(0, names.length).map(({ tag }, index) => [tag, names[index]])));
  };
  acceptDrops(screen.element, (files, event) => addPhotos(files, table.slotAt(event)));
  /** @type {HTMLInputElement} */
  const input = h('input', {
    type: 'file',
    hidden: true,
    multiple: true,
    onchange: () => addPhotos(input.files || []).then(() => (input.value = '')),
  });
  screen.source.append(
    button('Add photos', () => input.click(), { icon: 'plus', kind: 'chip' }),
    input,
  );

  /** Has the card on show sucked away toward the button that was just pressed. */
  const genie = () => {
    if (matchMedia('(prefers-reduced-motion)').matches) return;
    const box = (document.activeElement || screen.panel).getBoundingClientRect();
    live.send('genie', placeIn(table.picture, { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 }));
  };
  const template = {
    get: () => work.recipe.source.file,
    put: async (/** @type {string} */ name) =>
      name !== template.get() && [await contents.moveTo(name), genie(), work.changed()],
  };
  const background = {
    get: () => work.step.background,
    put: (/** @type {string} */ name) => [
      genie(),
      work.put({ background: name === background.get() ? undefined : name }),
    ],
  };

  /** @returns {Partial<Slot>} */
  const chosen = () => table.slots.find((slot) => slot.tag === table.selected) || {};
  /** @param {{scale?: number, turn?: number}} change */
  const move = (change) => live.send('move', { tag: table.selected, x: 0, y: 0, scale: 1, turn: 0, ...change });
  const zoom = {
    get: () => chosen().zoom || 1,
    put: (/** @type {number} */ to) => [move({ scale: to / zoom.get() }), chosen().zoom && (chosen().zoom = to)],
  };
  const turn = {
    get: () => chosen().rotation || 0,
    put: (/** @type {number} */ to) => [move({ turn: to - turn.get() }), (chosen().rotation = to)],
  };
  const swapWithNext = () => {
    const tags = slotsOf('photo').map((slot) => slot.tag);
    table.on.swap(table.selected, tags[(tags.indexOf(table.selected) + 1) % tags.length]);
  };
  const photo = section(
    'Photo',
    h(
      'div',
      'row',
      button('Replace', () => pickPhoto(table.selected), { icon: 'picture' }),
      button('Swap', swapWithNext, { icon: 'swap' }),
    ),
    slider('Zoom', zoom, { range: [1, 5] }),
    slider('Turn', turn, { range: [-180, 180], step: 1, text: (degrees) => `${Math.round(degrees)}°` }),
    h('p', 'note', 'Drag a photo to place it, or onto another to swap them.'),
  );
  fill(
    screen.panel,
    section(
      'Template',
      choice(
        'Template',
        template,
        engine.templates.map((name) => [name, titled(name), thumbnails.image(address('template', name))]),
        'templates',
      ),
    ),
    section(
      'Background',
      choice(
        'Background',
        background,
        engine.backgrounds.map((name) => [
          name,
          titled(name),
          thumbnails.image(address('template', 'none', { background: name })),
        ]),
        'swatches grounds',
      ),
    ),
    section('Words', fields),
    bound(photo, () => (photo.hidden = !table.selected)),
  );
  fill(
    screen.actions,
    button('Export', () => screen.export(work.recipe, 'png'), { icon: 'download', kind: 'primary large' }),
  );
}
