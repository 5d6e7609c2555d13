// Search, filters, legend and playback. Each tells `change` what the user chose, and is told the state in turn.

import { button, clipped, counted, make } from "./dom.js";
import { FILTERS } from "./model.js";

const PLAY_SECONDS = 20; // at most, for the whole board
const USUAL_KEY = { accent: "Conclusion", across: "Across documents", disputed: "Disputed", stale: "Stale", gap: "Gap", note: "Note" };
const REMOVAL_KEY = { disputed: "Falls", weakens: "Weakens", note: "Unaffected" };

export function toolbar(model, change) {
  const numbered = (all, names) => [["", all], ...names.map(([number, name]) => [number, clipped(name, 70)])];
  const inquiryName = ({ run, title }) => (run ? `${run}: ${title}` : title);
  const filters = Object.entries(FILTERS).filter(([, [, accepts]]) => model.nodes.some(accepts));
  const menus = {
    show: ["Show", filters.length ? filters.map(([key, [name]]) => [key, name]) : [["all", FILTERS.all[0]]]],
    inquiry: ["Inquiry", numbered("All inquiries", model.inquiries.map((one, number) => [number, inquiryName(one)]))],
    source: ["Document", numbered("All documents", [...model.hubs.keys()].map((one) => [one, model.sources[one].name]))],
  };
  const selects = Object.entries(menus).map(([name, [label, options]]) => {
    const onchange = ({ target: { value } }) => change({ [name]: name === "show" ? value : value ? Number(value) : null });
    const choices = options.map(([value, words]) => make("option", { value }, words));
    return make("select", { name, "aria-label": label, onchange }, choices);
  });
  const search = make("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search",
    oninput: () => change({ query: search.value }),
  });
  const count = make("span", { class: "eg-count", role: "status" });
  return {
    element: make("div", { class: "eg-toolbar" }, search, selects, count),
    update(state, { present, matching }) {
      if (search.value !== state.query) search.value = state.query;
      for (const select of selects) select.value = state[select.name] ?? "";
      const all = counted(present.length, "entry", "entries");
      count.textContent = matching.length === present.length ? all : `${matching.length.toLocaleString("en")} of ${all}`;
    },
  };
}

export function legend() {
  const element = make("ul", { class: "eg-legend", "aria-label": "Legend" });
  const item = ([tone, words]) => make("li", {}, make("i", { class: `eg-${tone}` }), words);
  return {
    element,
    update: (state) => element.replaceChildren(...Object.entries(state.source === null ? USUAL_KEY : REMOVAL_KEY).map(item)),
  };
}

// The slider's last stop is the board as it is now.
export function playback(model, change) {
  const stops = model.steps.length;
  let timer = null;
  const goTo = (stop) => change({ step: stop >= stops ? null : stop });
  const slider = make("input", { type: "range", min: 0, max: stops, "aria-label": "Step" });
  const play = button({ class: "eg-play", onclick: () => (timer ? pause() : start()) }, "Play back");
  const caption = make("span", { dir: "auto" });
  slider.addEventListener("input", () => {
    pause();
    goTo(slider.valueAsNumber);
  });

  function start() {
    const stride = Math.ceil(stops / (PLAY_SECONDS * 10));
    const interval = Math.min(1000, (PLAY_SECONDS * 1000 * stride) / stops);
    timer = setInterval(() => goTo(slider.valueAsNumber + stride), interval);
    play.textContent = "Pause";
    if (slider.valueAsNumber === stops) goTo(0);
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play back";
  }

  return {
    element: make("div", { class: "eg-playback", hidden: stops < 2 }, play, slider, caption),
    pause,
    update({ step }) {
      const shown = model.steps[step];
      const title = shown && model.inquiries[shown.inquiry].title;
      slider.value = step ?? stops;
      caption.textContent = shown ? [...new Set([shown.label, title])].join(": ") : "Now";
      slider.setAttribute("aria-valuetext", caption.textContent);
      if (!shown) pause();
    },
  };
}
