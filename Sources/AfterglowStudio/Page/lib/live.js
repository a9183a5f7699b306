import { unpack, unreachable } from './api.js';
import { dismiss, notify } from './notify.js';

/**
 * Draws a picture from the engine, which may be a part of the whole.
 * @param {HTMLCanvasElement} canvas
 * @param {{facts: any, picture?: ImageBitmap}} packet
 */
export function paint(canvas, { facts, picture }) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const [width, height] = facts.size;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  if (facts.isLayer) context.clearRect(0, 0, width, height);
  if (!picture) return;
  const [x, y] = facts.at || [0, 0];
  context.drawImage(picture, x, y);
  picture.close();
}

/** A screen's line to the engine: what the user does goes up, and pictures come down onto a canvas. */
export class Live {
  /**
   * @param {string} tool
   * @param {HTMLCanvasElement} canvas It gets a `picture` event, with the facts, after each one is drawn.
   */
  constructor(tool, canvas) {
    this.url = new URL(`live/${tool}`, location.href).href.replace(/^http/, 'ws');
    this.canvas = canvas;
    /** @type {Record<string, ((news: any) => unknown)[]>} */
    this.listeners = {};
    this.isClosed = false;
    this.mark = 0;
    /** Pictures are decoded side by side, and drawn in order. */
    this.drawing = Promise.resolve();
    this.socket = this.connect();
    this.on('error', ({ text }) => notify(text, { kind: 'error', topic: 'engine' }));
    this.on('hint', ({ text }) => notify(text));
  }

  connect() {
    const socket = new WebSocket(this.url);
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => {
      dismiss('connection');
      this.tell('open', {});
    };
    socket.onmessage = ({ data }) => {
      if (typeof data !== 'string') return this.draw(unpack(data));
      const news = JSON.parse(data);
      return this.tell(news.type, news);
    };
    socket.onclose = () => {
      if (this.isClosed) return;
      notify(unreachable, { kind: 'error', topic: 'connection', stays: true });
      this.tell('close', {});
      setTimeout(() => this.isClosed || (this.socket = this.connect()), 2000);
    };
    return socket;
  }

  /** @param {ReturnType<typeof unpack>} unpacking */
  draw(unpacking) {
    const show = async () => {
      const packet = await unpacking;
      paint(this.canvas, packet);
      this.tell('picture', packet.facts);
      this.canvas.dispatchEvent(new CustomEvent('picture', { detail: packet.facts }));
    };
    this.drawing = this.drawing
      .then(show)
      .catch(console.error)
      .then(() => this.write(JSON.stringify({ shown: {} })));
  }

  /** @type {(type: string, listener: (news: any) => unknown) => void} */
  on(type, listener) {
    this.listeners[type] = [...(this.listeners[type] || []), listener];
  }

  /** @type {(type: string, news: any) => void} */
  tell(type, news) {
    if (!this.isClosed) for (const listener of this.listeners[type] || []) listener(news);
  }

  /** @type {(type: string, fields?: object) => void} */
  send(type, fields = {}) {
    this.write(JSON.stringify({ [type]: fields }));
    this.write(JSON.stringify({ mark: { number: ++this.mark } }));
  }

  /** @param {string | Blob} data */
  write(data) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(data);
  }

  close() {
    this.isClosed = true;
    this.socket.close();
  }
}
