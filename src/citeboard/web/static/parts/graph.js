// The evidence map, drawn by the same code as an exported one.
import { get } from "./api.js";
import { fill, h, prose } from "./dom.js";
import { banner, empty } from "./notices.js";
import { openSource } from "./pane.js";

/** It is drawn once: a new layout at each step of a run would pull the map from under the user. */
export async function graph({ root, query, signal, frame }) {
  frame({ title: "Graph", wide: true });
  fill(root, h("p.muted", "Laying the board out…"));
  try {
    const [{ mountGraph }, data] = await Promise.all([import("../graph/graph.js"), get("/api/graph")]);
    if (signal.aborted) return;
    if (!data.nodes.length) return fill(root, empty("There is nothing to draw yet", "Ask a question or check the documents, and the findings appear here around their sources."));
    const mounted = mountGraph(fill(root, h("div.graph")).firstChild, data, { onOpenCitation: openSource });
    if (query.has("entry")) mounted.view({ entry: query.get("entry") });
    signal.addEventListener("abort", () => mounted.destroy());
  } catch (refusal) {
    fill(root, banner("bad", prose(refusal.message)));
  }
}
