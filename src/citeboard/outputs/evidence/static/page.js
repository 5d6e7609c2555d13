// The one-file page: "#map/entry/3" and the like lay the map over the briefing, which so keeps its place.

import { mountGraph } from "./graph.js";

const holder = document.getElementById("graph");
let graph;

function route() {
  const [view, subject, which] = location.hash.slice(1).split("/");
  const isMap = view === "map";
  holder.hidden = !isMap;
  document.querySelector("main").inert = isMap;
  document.documentElement.classList.toggle("on-map", isMap);
  for (const tab of document.querySelectorAll(".bar a")) tab.ariaCurrent = (tab.hash === "#map") === isMap ? "page" : null;
  if (!isMap) return;
  graph ??= mountGraph(holder, JSON.parse(document.getElementById("data").textContent));
  if (subject) graph.view({ [subject]: which });
}

document.documentElement.classList.add("scripted");
addEventListener("hashchange", route);
addEventListener("beforeprint", () => document.querySelectorAll("details.more").forEach((fold) => (fold.open = true)));
route();
