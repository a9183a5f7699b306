import { button } from '../lib/controls.js';
import { clamp, fill, h, set, svg, vary } from '../lib/dom.js';
import { gestures } from '../lib/gestures.js';
import { Live } from '../lib/live.js';

/** @typedef {import('./card-contents.js').Slot} Slot */

/** The card on the stage: its slots take taps and drags, and the whole of it zooms. */
export class CardTable {
  /**
   * @param {import('../parts/screen.js').Screen} screen
   * @param {{select: (slot: Slot) => void, open: (slot: Slot) => void, swap: (one: string, other: string) => void}} on
   */
  constructor(screen, on) {
    const canvas = h('canvas');
    this.live = new Live('card', canvas);
    this.outlines = svg('svg', { viewBox: '0 0 1 1', preserveAspectRatio: 'none' });
    this.picture = h(
      'div',
      { class: 'picture loading', role: 'application', 'aria-label': 'Card' },
      canvas,
      this.outlines,
    );
    this.table = h('div', 'table', this.picture);
    /** @type {Slot[]} */
    this.slots = [];
    this.selected = '';
    this.zoom = 1;
    this.level = h('output', {}, '100%');
    this.timer = 0;
    screen.stage.append(this.table);
    fill(
      screen.extra,
      h(
        'div',
        'zoomer',
        button('Zoom out', () => this.zoomBy(1 / 1.5), { icon: 'minus', kind: 'plain bare' }),
        this.level,
        button('Zoom in', () => this.zoomBy(1.5), { icon: 'plus', kind: 'plain bare' }),
      ),
    );
    const resizing = new ResizeObserver(() => this.zoomBy(1));
    resizing.observe(screen.stage);
    screen.onClose(() => [resizing.disconnect(), this.live.close()]);
    this.live.on('open', () => this.fit());
    this.live.on('picture', ({ size }) =>
      vary(this.picture, { aspect: size[0] / size[1] }).classList.remove('loading'),
    );

    /** @type {Slot | undefined} */
    let held;
    /** @param {PointerEvent} event */
    const swapTarget = (event) => {
      const slot = this.slotAt(event);
      return held && held.zoom && slot && slot.kind === 'photo' && slot.tag !== held.tag && event.isPrimary
        ? slot.tag
        : '';
    };
    let isPinch = false;
    gestures(this.picture, {
      start: (event) => {
        held = event instanceof MouseEvent ? this.slotAt(event) : this.slots.find((slot) => slot.tag === this.selected);
        isPinch = false;
        if (held && held.kind === 'photo') on.select(held);
      },
      move: (move, event) => {
        isPinch = isPinch || move.scale !== 1;
        if (held && held.zoom) this.live.send('move', { tag: held.tag, ...move });
        else if (isPinch) this.zoomBy(move.scale);
        else this.table.scrollBy(-move.x * this.picture.clientWidth, -move.y * this.picture.clientHeight);
        this.light('target', event instanceof PointerEvent && !isPinch ? swapTarget(event) : '');
      },
      end: (event) => {
        if (held && !isPinch && swapTarget(event)) on.swap(held.tag, swapTarget(event));
        this.light('target', '');
      },
      tap: () => held && (held.zoom || on.open(held)),
    });
    this.on = on;
  }

  /** @param {Slot[]} slots Those of a new template. */
  outline(slots) {
    fill(
      this.outlines,
      ...slots.map((slot) =>
        svg('polygon', {
          points: slot.outline.join(' '),
          class: slot.kind,
          'data-tag': slot.tag,
          role: 'button',
          'aria-label': slot.tag,
          tabindex: slot.kind === 'photo' ? 0 : undefined,
          onfocus: () => this.on.select(slot),
          onkeydown: (/** @type {KeyboardEvent} */ { key }) => key === 'Enter' && this.on.open(slot),
        }),
      ),
    );
  }

  /** @param {{clientX: number, clientY: number}} event */
  slotAt({ clientX, clientY }) {
    const [shape] = document
      .elementsFromPoint(clientX, clientY)
      .filter((element) => element.parentNode === this.outlines);
    return shape && this.slots.find((slot) => slot.tag === shape.getAttribute('data-tag'));
  }

  /** @type {(role: string, tag: string) => void} */
  light(role, tag) {
    for (const shape of this.outlines.children)
      set(shape, { [`data-${role}`]: shape.getAttribute('data-tag') === tag });
  }

  /**
   * The picture in hand is stretched at once, and drawn sharp when the zooming rests.
   * @param {number} factor
   */
  zoomBy(factor) {
    const { table } = this;
    const [x, y] = [
      (table.scrollLeft + table.clientWidth / 2) / table.scrollWidth,
      (table.scrollTop + table.clientHeight / 2) / table.scrollHeight,
    ];
    this.zoom = clamp(this.zoom * factor, 1, 4);
    this.level.textContent = `${Math.round(this.zoom * 100)}%`;
    vary(this.picture, { zoom: this.zoom });
    table.scrollTo(x * table.scrollWidth - table.clientWidth / 2, y * table.scrollHeight - table.clientHeight / 2);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.fit(), 150);
  }

  fit() {
    const [width, height] = [this.table.offsetWidth, this.table.offsetHeight].map((side) =>
      Math.round(side * this.zoom * devicePixelRatio),
    );
    this.live.send('fit', { width, height });
  }
}
