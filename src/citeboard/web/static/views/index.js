// The views, in the order of the navigation. To add one, write a module like these and list it here.
//
// A view is { path, label, show(page), wide?, section? }. With a `section` it is not in the navigation, and lights that
// one. If it is `wide`, the source pane stays away until it is wanted. `page` has the `root` to fill, the `args` and
// `query` of the address, `watch` (see parts/live.js), `frame` (see app.js), and a `signal` that aborts on leaving.
import api from "./api.js";
import ask from "./ask.js";
import board from "./board.js";
import documents from "./documents.js";
import entry from "./entry.js";
import laboratory from "./laboratory.js";
import operations from "./operations.js";
import review from "./review.js";
import run from "./run.js";
import studies from "./studies.js";
import workers from "./workers.js";

export const VIEWS = [documents, ask, review, board, operations, workers, studies, laboratory, run, entry, api];
