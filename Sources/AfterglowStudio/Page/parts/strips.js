import { address, ask } from '../lib/api.js';
import { clamp, h } from '../lib/dom.js';

/** @typedef {{duration: number, steps: number, stepsPerSecond: number, firstStep: number, playhead: number, tileWidth: number}} Layout */

/**
 * The played and the unplayed strip, each sliding under its own clip. The browser's compositor steps them by whole
 * device pixels, so script runs only when the sound starts, stops or seeks, and a few times a second to fetch tiles.
 */
export class Strips {
  /** @param {HTMLAudioElement} audio */
  constructor(audio) {
    this.audio = audio;
    this.parts = ['played', 'unplayed'].map((name) => ({ name, strip: h('div', 'strip') }));
    // Laid out in device pixels, and scaled down to the page's as a whole.
    this.inner = h('div', 'clips', ...this.parts.map(({ name, strip }) => h('div', name, strip)));
    this.element = h('div', 'strips', this.inner);
    /** @type {Layout | undefined} */
    this.layout = undefined;
    this.query = { recipe: '', width: 0, height: 0 };
    /** @type {Animation[]} */
    this.animations = [];
    for (const type of ['playing', 'pause', 'seeking', 'seeked', 'waiting', 'timeupdate'])
      audio.addEventListener(type, () => this.follow());
  }

  /** @param {string} recipe */
  async load(recipe) {
    const box = this.element.getBoundingClientRect();
    const [width, height] = [box.width, box.height].map((side) => Math.round(side * devicePixelRatio));
    if (Math.min(width, height) < 16) return;
    const query = (this.query = { recipe, width, height });
    /** @type {Layout} */
    const layout = await ask('GET', address('scroll', '', query));
    if (query !== this.query) return;
    this.layout = layout;
    /** @param {number} edge */
    const snap = (edge) => `${Math.round(edge * devicePixelRatio) / devicePixelRatio - edge}px`;
    Object.assign(this.inner.style, {
      width: `${width}px`,
      height: `${height}px`,
      gridTemplateColumns: `${layout.playhead}px 1fr`,
      scale: String(1 / devicePixelRatio),
      translate: `${snap(box.left)} ${snap(box.top)}`,
    });
    for (const animation of this.animations) animation.cancel();
    const steps = Math.max(layout.steps, 1);
    this.animations = this.parts.map(({ strip }, index) => {
      const start = index ? 0 : layout.playhead;
      for (const tile of strip.children) tile.removeAttribute('data-tile');
      const keyframes = { transform: [start, start - steps].map((x) => `translateX(${x}px)`) };
      return strip.animate(keyframes, {
        duration: (steps / layout.stepsPerSecond) * 1000,
        easing: `steps(${steps})`,
        fill: 'both',
      });
    });
    this.follow();
  }

  /** Keeps the strips with the sound, and the tiles around the playhead loaded. */
  follow() {
    const { audio, layout } = this;
    if (!layout) return;
    const time = (audio.currentTime + 1 / layout.stepsPerSecond - layout.firstStep) * 1000;
    const runs = !audio.paused && !audio.seeking && audio.readyState > 2 && audio.currentTime < layout.duration - 0.05;
    const isAstray = this.animations.some(
      (animation) => animation.playState !== 'running' || Math.abs(Number(animation.currentTime) - time) > 80,
    );
    for (const animation of !runs || isAstray ? this.animations : []) {
      animation.pause();
      animation.currentTime = time;
      if (runs) animation.startTime = Number(document.timeline.currentTime) - time;
    }
    const column = clamp(audio.currentTime * layout.stepsPerSecond, 0, layout.steps);
    const [first, last] = [-1, 1].map((side) =>
      Math.floor((column + side * (layout.playhead + 600)) / layout.tileWidth),
    );
    for (const { name, strip } of this.parts) this.lay(strip, name, first, last, layout.tileWidth);
  }

  /** @type {(strip: HTMLElement, name: string, first: number, last: number, tileWidth: number) => void} */
  lay(strip, name, first, last, tileWidth) {
    for (let tile = first; tile <= last; tile++) {
      if (strip.querySelector(`[data-tile="${tile}"]`)) continue;
      // Tiles of an earlier style stay until the new ones have come.
      const onload = () => {
        const tiles = [...strip.querySelectorAll('img')];
        if (!tiles.every((each) => each.complete)) return;
        for (const each of tiles) if (!(Math.abs(Number(each.dataset.tile) - tile) < 8)) each.remove();
      };
      const image = h('img', {
        alt: '',
        draggable: 'false',
        'data-tile': tile,
        src: address('strip', name, { ...this.query, tile }),
        onload,
      });
      image.style.left = `${tile * tileWidth}px`;
      strip.append(image);
    }
  }
}
