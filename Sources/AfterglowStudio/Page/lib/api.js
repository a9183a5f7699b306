/** @typedef {'key' | 'sketch' | 'expose' | 'waveform' | 'card'} Tool */
/** @typedef {{name: string, kind: 'video' | 'picture' | 'sound', hasSound: boolean}} Media */
/** @typedef {{help: string, initial: string, range?: [number, number]}} Setting */

/**
 * What the engine tells of itself. It is filled in before the first screen opens.
 * @type {{viewerToken: string, uploadLimit: number, given: Media[], settings: Record<Tool, Record<string, Setting>>,
 *   inks: [string, string][], templates: string[], backgrounds: string[], photos: string[], spring: number[], pull: [number, number][]}}
 */
export const engine = /** @type {any} */ ({});

export const unreachable = 'The studio is not running. If it was started again, open its new address.';

/**
 * An address below the page's own, and so below its token.
 * @param {string} route
 * @param {string} name
 * @param {Record<string, string | number>} query
 */
export function address(route, name = '', query = {}) {
  const path = [route, ...name.split('/').filter(Boolean).map(encodeURIComponent)].join('/');
  const search = new URLSearchParams(Object.entries(query).map(([key, value]) => [key, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

/**
 * Fails with the server's own words.
 * @param {string} method
 * @param {string} url
 * @param {unknown} [body]
 */
export async function request(method, url, body) {
  const response = await fetch(url, { method, body: JSON.stringify(body) }).catch(() => {
    throw new Error(unreachable);
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @type {(method: string, url: string, body?: unknown) => Promise<any>} */
export const ask = async (method, url, body) => (await request(method, url, body)).json();

/** @param {string} name */
export const baseName = (name) => name.slice(name.indexOf('/') + 1);

/**
 * Takes apart the server's packet of facts and a picture.
 * @param {ArrayBuffer} packet
 * @returns {Promise<{facts: any, picture?: ImageBitmap}>}
 */
export async function unpack(packet) {
  const end = 4 + new DataView(packet).getUint32(0, true);
  const facts = JSON.parse(new TextDecoder().decode(new Uint8Array(packet, 4, end - 4)));
  if (end === packet.byteLength) return { facts };
  return { facts, picture: await createImageBitmap(new Blob([new Uint8Array(packet, end)])) };
}
