// Sends the files that were picked or dropped, a few at a time.
import { address, post } from "./api.js";

const BATCH_FILES = 40;
const BATCH_BYTES = 50_000_000;
const LARGEST = 499_000_000; // the server's limit, less room for the form around the file

export const picked = (input) => [...input.files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));

/** The entries must be taken before the drop event returns, so call this from its listener. */
export async function dropped({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  return entries.length ? (await Promise.all(entries.map(walk))).flat() : picked({ files });
}

async function walk(entry) {
  if (entry.isFile) return [{ file: await new Promise((resolve, reject) => entry.file(resolve, reject)), path: entry.fullPath.slice(1) }];
  const [reader, found] = [entry.createReader(), []];
  // A folder is listed in batches, and an empty one ends it.
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const inner of batch) if (!inner.name.startsWith(".")) found.push(...(await walk(inner)));
  }
  return found;
}

/** Gives a report on each document, and how many entries are now stale. One batch that fails does not stop the rest. */
export async function upload(files, local_only, onProgress) {
  const tooLarge = ({ file }) => file.size > LARGEST;
  const outcome = { documents: failed(files.filter(tooLarge), "It is larger than 500 MB. Split it up."), stale: 0 };
  let done = 0;
  for (const batch of batches(files.filter((one) => !tooLarge(one)))) {
    onProgress(done, files.length);
    const form = new FormData();
    for (const { file, path } of batch) form.append("files", file, path);
    const added = await post(address("/api/documents", { local_only }), form).catch((refusal) => ({ documents: failed(batch, refusal.message) }));
    outcome.documents.push(...added.documents);
    outcome.stale = added.stale ?? outcome.stale;
    done += batch.length;
  }
  return outcome;
}

const failed = (files, reason) => files.map(({ path }) => ({ name: path, state: "failed", reason }));

function batches(files) {
  const all = [];
  let bytes = Infinity;
  for (const one of files) {
    bytes += one.file.size;
    if (bytes > BATCH_BYTES || all.at(-1).length === BATCH_FILES) [bytes, all[all.length]] = [one.file.size, []];
    all.at(-1).push(one);
  }
  return all;
}
