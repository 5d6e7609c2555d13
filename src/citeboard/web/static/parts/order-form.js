// The form that starts any run: the task's own fields, then who does it, what it may cost, and where text goes.
import { get, post } from "./api.js";
import { debounced, field, fill, h, prose, select } from "./dom.js";
import { counted, dollars, number, words } from "./format.js";
import { empty } from "./notices.js";

const OTHER = "another model";
const NAMES = { local: "Local", anthropic: "Anthropic", gemini: "Gemini", openai: "OpenAI", agent: "Your own agent" };
let asked; // keys come from the server's environment, so the answer holds for as long as the page does
let lastModel;

export const choices = () => (asked ??= get("/api/choices").catch((refusal) => ((asked = null), Promise.reject(refusal))));

/** `task()` gives the order's own fields, or null while they are incomplete. */
export function orderForm({ command, label, fields, task, lacking }) {
  const [terms, privacy, forecast] = [h("div.terms"), h("p.privacy"), h("p.forecast", { role: "status" })];
  const problem = h("p.problem", { role: "alert" });
  const start = h("button.primary", label);
  const form = h("form.order.stack", { onsubmit: submit }, fields, terms, privacy, problem, h("div.row", start, forecast));
  let chosen = () => ({});
  let isLocal = () => true;
  let latest = 0;

  const ready = choices().then((offered) => {
    ({ chosen, isLocal } = drawTerms(terms, privacy, offered, command));
    foresee();
  }, (refusal) => fill(problem, prose(refusal.message)));
  fill(privacy, "Looking for workers…");

  async function foresee() {
    const turn = ++latest;
    if (isLocal() || !task() || !form.isConnected) return fill(forecast);
    fill(forecast, "Working out the forecast…");
    const said = await post("/api/estimates", { command, ...task(), ...chosen() }).then(inWords, (refusal) => prose(refusal.message));
    if (turn === latest) fill(forecast, said);
  }

  async function submit(event) {
    event.preventDefault();
    if (start.ariaBusy) return;
    if (!task()) return fill(problem, lacking);
    start.ariaBusy = "true";
    try {
      await ready;
      const { run } = await post("/api/runs", { command, ...task(), ...chosen() });
      form.dispatchEvent(new Event("started"));
      if (form.isConnected) location.hash = `#/runs/${run}`;
    } catch (refusal) {
      fill(problem, prose(refusal.message));
    }
    start.ariaBusy = null;
  }

  const foreseeSoon = debounced(foresee, 700);
  form.addEventListener("input", () => (latest++, fill(problem), fill(forecast), foreseeSoon()));
  return form;
}

function drawTerms(terms, privacy, offered, command) {
  const group = (label, isReady) => h("optgroup", { label },
    offered.workers.filter(({ ready }) => ready === isReady).map(({ model }) => h("option", { value: model }, NAMES[model] ?? model)));
  const worker = h("select", [group("Ready", true), group("Not set up", false)].filter((one) => one.firstChild), h("option", { value: OTHER }, "Another model…"));
  worker.value = lastModel ?? offered.model;
  const other = h("input", { placeholder: "PROVIDER:NAME", required: true, spellcheck: "false" });
  const effort = select([["", "As needed"], ...["quick", "standard", "thorough"].map((one) => [one, words(one)])], offered.effort ?? "");
  const runtime = select(offered.runtimes.map((one) => [one, words(one)]), offered.runtime);
  const cap = h("input", { type: "number", min: 0, step: "any", inputmode: "decimal", placeholder: "None", value: offered.budget });
  const fields = [field("Worker", worker), field("Model", other), field("Effort", effort), field("Runtime", runtime), field("Cap, in dollars", cap)];
  const isLocal = () => worker.value === "local";

  function update() {
    const isPaid = !isLocal() && !worker.value.startsWith("agent");
    other.parentNode.hidden = other.disabled = worker.value !== OTHER;
    for (const control of [effort, runtime]) [control.parentNode.hidden, control.disabled] = [command !== "ask", command !== "ask" || isLocal()];
    cap.disabled = !isPaid;
    const [tone, text] = whereTextGoes(offered.workers.find(({ model }) => model === worker.value));
    fill(privacy, prose(text)).className = `privacy ${tone}`;
  }
  worker.addEventListener("input", () => ((lastModel = worker.value), update()));
  fill(terms, fields);
  update();

  const given = (control) => (control.disabled || control.value === "" ? null : control.value);
  const chosen = () => ({
    // Naming the settings' own model would set aside the reader and writer that they name with it.
    model: given(other)?.trim() ?? (worker.value === offered.model && !isLocal() ? null : worker.value),
    effort: given(effort),
    runtime: given(runtime),
    budget: given(cap) && Number(cap.value),
  });
  return { chosen, isLocal };
}

function whereTextGoes(worker) {
  if (worker && !worker.ready) return ["bad", `${worker.problem.replace(/, or leave --model out to work locally/, "")} Then start \`citeboard serve\` again.`];
  if (worker?.model === "local") return ["good", "Nothing leaves this machine, and it costs nothing. It finds and quotes, and does not reason."];
  const place = worker ? worker.sends_to.map((one) => (one === "agent" ? "your agent, and so to its model" : one)).join(" and ") : "that model's provider";
  if (worker && !worker.leaves_machine) return ["good", `Text from your documents will be sent to ${place}, a server on this machine.`];
  return ["warn", `Text from your documents will be sent out, to ${place}. Local-only documents are kept back.`];
}

function inWords({ calls, guessed, reused, input_tokens, cost_usd, most_usd, budget_usd }) {
  const work = `${guessed ? "roughly " : ""}${counted(calls, "call")}, ${number(input_tokens)} tokens in${reused ? `, ${number(reused)} paid for already` : ""}`;
  if (cost_usd === null) return `Forecast: ${work}. This model has no known price.`;
  const warning = budget_usd !== null && budget_usd < cost_usd ? " The cap is below that, so the run may stop short." : "";
  return most_usd ? ["Forecast: ", h("strong", `about ${dollars(cost_usd)}`), `, up to ${dollars(most_usd)} (${work}).${warning}`] : `Forecast: ${work}.`;
}

/** Puts a pointer to the documents in the form's place, while the board has no text. */
export function needsDocuments(form, instead, documents) {
  form.hidden = !documents.some(({ version }) => version);
  fill(instead, form.hidden && empty("There is nothing to read yet", "Add a contract, a folder or a whole data room first.", h("a.button.primary", { href: "#/documents" }, "Add documents")));
}
