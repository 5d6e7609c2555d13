import { address, request } from "../parts/api.js";
import { button, fill, h, prose } from "../parts/dom.js";
import { counted, number, tally, when } from "../parts/format.js";
import { readAgain } from "../parts/live.js";
import { attempt, banner, dialog, pill, toast } from "../parts/notices.js";
import { closeSource, openSource } from "../parts/pane.js";
import { ruleButton, rulingsOn } from "../parts/rulings.js";
import { dropped, picked, upload } from "../parts/uploads.js";

const AT_ONCE = 200;
const TROUBLES = { partial: ["Partly read", "warn"], failed: ["Not read", "bad"], skipped: ["Skipped", ""] };
const HAPPENED = { changed: "in a new version", partial: "partly read", failed: "not read" };

export default { path: "documents", label: "Documents", show };

function show({ root, watch, signal }) {
  const [report, unreached, list, total] = [h("div", { role: "status" }), h("div"), h("div"), h("span.muted")];
  const filter = h("input", { type: "search", placeholder: "Filter by name", "aria-label": "Filter the documents", oninput: () => draw() });
  const tools = h("div.row.tools", { hidden: true }, total, h("span.spacer"), filter);
  const zone = dropZone(report, signal);
  fill(root, h("h1", "Documents"), zone, report, unreached, tools, list);
  let [all, rulings, most] = [[], [], AT_ONCE];

  function draw() {
    const troubled = all.filter(({ state }) => state !== "read").length;
    const matching = all.filter(({ name, title }) => `${name} ${title}`.toLowerCase().includes(filter.value.toLowerCase()));
    matching.sort((one, other) => (one.state === "read") - (other.state === "read"));
    zone.classList.toggle("first", !all.length);
    tools.hidden = !all.length;
    total.textContent = `${counted(all.length, "document")}, ${troubled ? `${number(troubled)} not read in full` : "all read in full"}`;
    fill(list,
      matching.length > 0 ? h("ul.rows.documents", matching.slice(0, most).map((one) => row(one, all, rulings))) : all.length > 0 && h("p.muted", "No document has that in its name or title."),
      matching.length > most && h("p.more", button(`Show more (${counted(matching.length - most, "other")})`, () => ((most += AT_ONCE), draw()))));
  }
  watch("/api/documents", ({ documents, missing }) => {
    all = documents;
    fill(unreached, missing.map((folder) => banner("warn", `${folder} is out of reach. Its documents are as they were last read. Reconnect it to follow them again.`)));
    draw();
  });
  watch("/api/rulings", (latest) => ((rulings = latest.rulings), all.length && draw()));
}

function row({ name, state, reason, title, version, versions, unread, local_only, uploaded }, all, rulings) {
  const others = () => all.map((one) => one.name).filter((other) => other !== name);
  const open = (number) => () => openSource({ document: name, version: number });
  const history = versions.toReversed().map((one) =>
    h("li", button(`Version ${one.version}`, open(one.version), "link"), h("span.muted", ` · ${when(one.added)} · ${counted(one.characters, "character")}`)));
  return h("li", h("details", { "data-key": name },
    h("summary", { "data-key": `${name} summary`, onclick: ({ currentTarget }) => version && !currentTarget.parentNode.open && innerWidth >= 900 && open(version)() },
      h("span.lines", h("span", { dir: "auto" }, name), h("small.clamped", { dir: "auto" }, state === "read" ? title : prose(reason ?? ""))),
      local_only && pill("Local only", "info"), versions.length > 1 && pill(`Version ${versions.length}`), state in TROUBLES && pill(...TROUBLES[state])),
    h("div.stack.inside",
      unread.length > 0 && h("ul.plain", unread.map((part) => h("li", h("strong", `Not read: ${part.place}. `), prose(part.reason)))),
      history.length > 0 && h("ul.plain", history),
      rulingsOn(name, rulings),
      h("div.row",
        h("span.muted.small", uploaded ? "Uploaded. Add it again for a new version." : "Follows its file on this machine."),
        h("span.spacer"), all.length > 1 && ruleButton(name, others, name), button("Remove…", attempt(() => remove(name)), "", { "data-key": `${name} remove` })))));
}

async function remove(document) {
  const purge = h("input", { type: "checkbox" });
  const body = h("div.stack", h("p", "Results that cite it will be marked stale. Your own file is not touched."),
    h("label.tick", purge, "Also erase its text and all that was derived from it, for good"));
  if (!(await dialog(`Remove ${document}?`, body, "Remove"))) return;
  const { out_of_reach } = await (await request("DELETE", address("/api/documents", { document, purge: purge.checked }))).json();
  closeSource();
  readAgain();
  if (out_of_reach.length) await dialog("Erased from the board. It may still be in:", h("ul", out_of_reach.map((place) => h("li", place))));
  else toast(`${document} was ${purge.checked ? "erased" : "removed"}.`);
}

function dropZone(report, signal) {
  const localOnly = h("input", { type: "checkbox" });
  const onProgress = (done, all) => fill(report, banner("info", `Reading ${counted(all, "file")}…`, h("progress", done ? { value: done, max: all } : {})));
  const send = (files) => attempt(async () => {
    const added = await upload(await files, localOnly.checked, onProgress);
    if (report.isConnected) fill(report, outcome(added));
    else toast(`Finished adding ${counted(added.documents.length, "document")}.`);
    readAgain();
  })();
  const picker = (label, look, attributes) => {
    const input = h("input", { type: "file", multiple: true, hidden: true, ...attributes, onchange: () => (send(picked(input)), (input.value = "")) });
    return [button(label, () => input.click(), look), input];
  };
  const zone = h("div.drop",
    h("h2", "Drop files or a folder here"),
    h("p.muted", "Word, PDF, Excel, PowerPoint, mail, scans and archives. They are read on this machine."),
    h("div.row", picker("Choose files", "primary"), picker("Choose a folder", "", { webkitdirectory: true })),
    h("label.tick.small", localOnly, "Local only: never show these to a hosted model or an agent"));
  // Anywhere on the page, or a near miss would make the browser leave it for the file.
  const onDrag = (type, then) => addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", type === "dragover");
    then?.(event);
  }, { signal });
  onDrag("dragover");
  onDrag("dragleave");
  onDrag("drop", ({ dataTransfer }) => send(dropped(dataTransfer)));
  return zone;
}

function outcome({ documents, stale }) {
  if (!documents.length) return banner("warn", "There was no document among those. Hidden and temporary files are passed over.");
  const counts = [...tally(documents.map(({ state }) => state))].map(([state, count]) => `${number(count)} ${HAPPENED[state] ?? state}`);
  const failed = documents.filter(({ state }) => state === "failed");
  const reasons = failed.slice(0, 3).map(({ name, reason }) => [h("br"), `${name}: `, prose(reason)]);
  const next = stale ? h("a.button", { href: "#/board?status=stale" }, `See ${counted(stale, "stale entry", "stale entries")}`)
    : failed.length < documents.length && [h("a.button", { href: "#/ask" }, "Ask a question"), h("a.button", { href: "#/review" }, "Check them")];
  return banner(failed.length || stale ? "warn" : "good", [`${counts.join(", ")}.`, reasons], next);
}
