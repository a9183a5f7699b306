import { ask } from '../lib/api.js';
import { dismiss, notify } from '../lib/notify.js';

/** @typedef {{id: number, tool: string, name: string, state: string, fraction?: number, message?: string}} Export */

/** @returns {Promise<Export[]>} */
export const listExports = async () => (await ask('GET', 'exports')).items;

/**
 * Shows an export's progress until it ends.
 * @param {number} id
 * @returns {Promise<string | undefined>} The name of its result, if it has one.
 */
export async function followExport(id) {
  const topic = `export ${id}`;
  const notice = notify('Exporting', {
    kind: 'progress',
    topic,
    action: ['Cancel', () => ask('DELETE', `exports/${id}`)],
  });
  try {
    for (;;) {
      const job = (await listExports()).find((other) => other.id === id);
      if (!job) return undefined;
      if (job.state === 'failed') throw new Error(job.message);
      if (job.state === 'canceled') return void notify('The export is canceled.');
      if (job.state === 'done') {
        if (job.message) notify(job.message);
        return job.name;
      }
      notice.progress(job.fraction);
      await new Promise((resume) => setTimeout(resume, 150));
    }
  } finally {
    dismiss(topic);
  }
}

/** @type {(tool: string, recipe: object, format: string) => Promise<string | undefined>} */
export async function runExport(tool, recipe, format) {
  const { id } = await ask('POST', 'exports', { tool, recipe: JSON.stringify(recipe), format });
  return followExport(id);
}
