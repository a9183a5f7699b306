import { request } from './api.js';
import { h } from './dom.js';

/**
 * Loads small pictures only while they are on screen, and keeps a bounded number. Under pressure, when the server
 * answers slowly or the cache is turning over, it asks for one at a time with a pause between.
 */
export class Thumbnails {
  constructor(limit = 120) {
    this.limit = limit;
    /** @type {Map<string, string>} Object URLs by address, the least recently used first. */
    this.cache = new Map();
    /** @type {Set<HTMLImageElement>} */
    this.wanted = new Set();
    this.loading = 0;
    this.isPressed = false;
    this.observer = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) {
        const image = /** @type {HTMLImageElement} */ (target);
        if (!target.isConnected) this.observer.unobserve(target);
        if (isIntersecting) this.wanted.add(image);
        else if (!this.wanted.delete(image)) image.removeAttribute('src');
      }
      this.pump();
    });
  }

  /** @param {string} address */
  image(address) {
    const image = h('img', { alt: '', class: 'thumbnail', draggable: 'false', 'data-address': address });
    this.observer.observe(image);
    return image;
  }

  pump() {
    for (const image of this.wanted) {
      const address = String(image.dataset.address);
      const known = this.cache.get(address);
      if (!known && this.loading >= (this.isPressed ? 1 : 3)) continue;
      this.wanted.delete(image);
      if (known) image.src = this.keep(address, known);
      else this.load(image, address);
    }
  }

  /** @type {(image: HTMLImageElement, address: string) => Promise<void>} */
  async load(image, address) {
    const began = performance.now();
    this.loading++;
    try {
      const blob = await (await request('GET', address)).blob();
      image.src = this.keep(address, this.cache.get(address) || URL.createObjectURL(blob));
    } catch (error) {
      image.classList.add('missing');
    }
    this.isPressed = performance.now() - began > 400 || this.cache.size >= this.limit;
    if (this.isPressed) await new Promise((resume) => setTimeout(resume, 40));
    this.loading--;
    this.pump();
  }

  /** @type {(address: string, url: string) => string} */
  keep(address, url) {
    this.cache.delete(address);
    this.cache.set(address, url);
    for (const [oldest, stale] of [...this.cache].slice(0, -this.limit)) {
      this.cache.delete(oldest);
      URL.revokeObjectURL(stale);
    }
    return url;
  }
}

export const thumbnails = new Thumbnails();
