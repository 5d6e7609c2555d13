// Ways of telling the user something: in place, in passing, or in a dialog.
import { button, h, prose } from "./dom.js";

export const empty = (title, ...children) =>
  h("div.empty", h("h2", title), children.map((child) => (child instanceof Node ? child : child && h("p", child))));

/** `tone` is info, warn or bad. */
export const banner = (tone, text, ...actions) => h(`div.banner.${tone}`, h("p", text), actions);

export const pill = (text, tone = "") => h(`span.pill.${tone}`, text);

export function toast(message, tone = "") {
  const shown = h(`div.toast.${tone}`, { role: tone === "bad" && "alert" }, h("p", message), button("×", () => shown.remove(), "quiet", { "aria-label": "Dismiss" }));
  const all = document.querySelector("#toasts");
  all.replaceChildren(...[...all.children].filter((one) => one.textContent !== shown.textContent).slice(-2), shown);
  setTimeout(() => shown.remove(), tone === "bad" ? 20000 : 8000);
}

/** A listener that shows a refusal as a toast, and ignores a second click while the first is at work. */
export function attempt(action) {
  let isBusy = false;
  return async (event) => {
    if (isBusy) return;
    const control = event?.currentTarget;
    isBusy = true;
    control?.setAttribute("aria-busy", "true");
    try {
      await action(event);
    } catch (failure) {
      toast(prose(failure.message), "bad");
    } finally {
      isBusy = false;
      control?.removeAttribute("aria-busy");
    }
  };
}

/** Resolves to whether `action` was chosen. Without one, the dialog only informs. */
export function dialog(title, body, action) {
  return new Promise((resolve) => {
    const shown = h("dialog", { "aria-label": title, onclose: () => (resolve(shown.returnValue === "yes"), shown.remove()) },
      h("h2", title), body,
      h("div.row.end",
        button(action ? "Go back" : "Close", () => shown.close(), "", { autofocus: true }),
        action && button(action, () => shown.close("yes"), "primary")));
    document.body.append(shown);
    shown.showModal();
  });
}

const KEYS = [
  ["J K", "Next and previous item, with its source"],
  ["↑ ↓ ← →", "The same, and about a table"],
  ["Enter", "The item's next citation"],
  ["C", "Confirm"],
  ["E", "Correct"],
  ["X", "Reject, or retract from a run"],
  ["N", "Add a note"],
  ["T", "Trace the evidence"],
  ["/", "Go to the search or the question"],
  ["Esc", "Leave the editor, then close the source"],
];

export const showKeys = () =>
  dialog("Keys", h("dl.keys", KEYS.map(([keys, meaning]) => [h("dt", keys.split(" ").map((key) => h("kbd", key))), h("dd", meaning)])));
