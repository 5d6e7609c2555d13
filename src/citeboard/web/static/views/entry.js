// An entry's chain of evidence. Each entry in it leads on to its own.
import { fill, h } from "../parts/dom.js";
import { words } from "../parts/format.js";
import { entryCard, quote } from "../parts/items.js";
import { choose } from "../parts/selection.js";

export default { path: "entries", label: "Evidence", section: "board", show };

function show({ root, args: [id], watch }) {
  let hasOpened;
  watch(`/api/entries/${encodeURIComponent(id)}`, ({ entry, rests_on, leans_on, contradicted_by, derived_from, ...said }) => {
    const link = (title, shown) => shown.length > 0 && h("section", h("h2", title), h("div.cards", shown));
    const onward = (other) => {
      const card = entryCard(other, said, { showTask: other.task !== entry.task });
      card.firstChild.append(h("span.spacer"), h("a.small.whole", { href: `#/entries/${other.id}` }, "Its evidence →"));
      return card;
    };
    fill(root, h("h1", "Evidence"),
      h("p.muted.byline", [entry.id, `by ${entry.author}`, entry.confidence < 1 && `confidence ${Math.round(entry.confidence * 100)}%`].filter(Boolean).join(" · "),
        " · ", h("a", { href: `#/board/graph?entry=${entry.id}` }, "Show in the graph")),
      entryCard(entry, said),
      h("div.chain",
        link("Rests on", rests_on.map(onward)),
        link("Contradicted by", contradicted_by.map(onward)),
        link("Cites", entry.citations.map((citation) => quote(citation))),
        link("Read together with", leans_on.map((support) => h("div.side", h("small", words(support.role)), quote(support)))),
        link("Its worker was shown", derived_from.length ? [h("p.muted", derived_from.join(", "))] : [])));
    if (!hasOpened) choose(root.querySelector(".item"));
    hasOpened = true;
  });
}
