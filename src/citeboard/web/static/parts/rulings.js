// The user's word on which of two documents prevails.
import { get, post } from "./api.js";
import { button, field, h, select } from "./dom.js";
import { readAgain } from "./live.js";
import { attempt, dialog, toast } from "./notices.js";

const RELATIONS = {
  "governs": { verb: "governs" },
  "is governed by": { verb: "governs", isPassive: true },
  "amends": { verb: "amends" },
  "is amended by": { verb: "amends", isPassive: true },
};
const sentence = ({ document, verb, other }) => `${document} ${verb} ${other}.`;
const concerns = (name) => ({ document, other }) => name === document || name === other;

/** `others()` gives the names that `name` may be set against. */
export const ruleButton = (name, others, key) =>
  button("Say which prevails…", attempt(() => ask(name, others())), "", { "data-key": `${key} rule` });

/** Those of the rulings that concern a document, each with the means to take it back. */
export function rulingsOn(name, rulings) {
  const takeBack = (ruling) => attempt(() => record({ ...ruling, verb: "unrelated" }, "The ruling was taken back."));
  const own = rulings.filter(concerns(name));
  return own.length > 0 && h("ul.plain", own.map((ruling) => h("li", { dir: "auto" }, `${sentence(ruling)} `, button("Take back", takeBack(ruling), "link"))));
}

async function ask(name, others) {
  const earlier = (await get("/api/rulings")).rulings.filter(concerns(name)).filter((one) => others.some((other) => concerns(other)(one)));
  // Nothing is chosen beforehand: which document prevails is for the user to say.
  const relation = select([["", "Choose…"], ...Object.keys(RELATIONS)], "", { "aria-label": "Relation" });
  const second = select(others.length > 1 ? [["", "Choose…"], ...others] : others, "", { "aria-label": "Other document" });
  const body = h("div.stack", field(h("strong", { dir: "auto" }, name), relation), second,
    h("p.muted.small", "Where one governs, a conflict is still shown, with low severity. What an amendment changes is no conflict. Either holds for the whole of both documents."),
    earlier.length > 0 && h("p.small", { dir: "auto" }, `Ruled so far: ${earlier.map(sentence).join(" ")}`));
  const answer = dialog("Which document prevails?", body, "Record");
  const action = body.parentNode.querySelector(".primary");
  (body.oninput = () => (action.disabled = !(relation.value && second.value)))();
  if (!(await answer)) return;
  const { verb, isPassive } = RELATIONS[relation.value];
  const [document, other] = isPassive ? [second.value, name] : [name, second.value];
  await record({ document, verb, other }, `Recorded: ${sentence({ document, verb, other })}`);
}

async function record(ruling, message) {
  await post("/api/rulings", ruling);
  readAgain();
  toast(message);
}
