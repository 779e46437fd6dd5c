// What stands above the hits: the search as it was run, and what the searcher should know of it.

import { set } from "../matter/entries.js";
import { attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, capitalised, count, notice, remark } from "../ui/parts.js";
import { allConditions, chip } from "./conditions.js";
import { lackingList, partOffer } from "./fetching.js";
import { optionsOf } from "./fields.js";
import { ADDED_FEATURES, formRequest, hasTarget, searchedClaim } from "./request.js";
import { goOn, latest, refine, searchFor } from "./running.js";
import { searchedPatent } from "./searched_patent.js";
import { hasClaim, subject, textOf } from "./subject.js";

/** @import { Options } from "./fields.js" */

const NOTHING_CLOSE = "Nothing close was found";
/** The filters that a search takes from elsewhere, and that the form therefore does not show. */
const INHERITED = /^(without the family of|S\d+) /;

/** @param {Api.SearchRequest} request @param {Api.Result} result */
export function notices(request, result) {
  const { claim, final, nothing_close, cited_not_in_store: lacking } = result;
  const note = result.nothing_close_note ?? `${NOTHING_CLOSE}.`;
  return [
    !final &&
      !latest?.running &&
      notice(
        "This search did not finish, so its order is provisional.",
        button("Finish it", () => goOn()),
      ),
    isForAnotherClaim(request) &&
      notice("These hits are for the claim named below, which differs from the matter's claim as it is now."),
    !request.before &&
      result.before &&
      result.before < subject().before &&
      /^\d{4}-/.test(subject().before) &&
      notice(
        `These hits stop at ${result.before}, and the matter's date is now later.`,
        button("Search again", () => refine({})),
      ),
    final &&
      nothing_close &&
      result.hits.length > 0 &&
      h("div.notice.nothing-close", h("p", h("b", NOTHING_CLOSE), note.slice(NOTHING_CLOSE.length))),
    result.warnings.map((warning) => h("p.warning", warning)),
    result.patent && !claim?.number && partOffer(result.patent.id, "its claims", () => refine({})),
    lacking.length > 0 &&
      lackingList(`The ${count(lacking.length, "cited document")} that the store lacks`, lacking, !result.hits.length),
    result.patent && searchedPatent(result.patent, result.before),
    claim?.limitation && remark([h("b", `Claim ${claim.number} adds: `), claim.limitation]),
    asRun(request, result),
  ];
}

function searchAllClaims() {
  set(["claim_number"], "all");
  refine({ claim_number: "all" });
}

/** @param {Api.SearchRequest} request */
function isForAnotherClaim(request) {
  const searched = request.claim?.split(ADDED_FEATURES)[0] ?? request.patent;
  return Boolean(searched) && searched !== textOf();
}

/** @param {Api.Result} result */
function claimNames({ claim, claims }) {
  if (claim?.disclosure) return "Disclosure";
  const numbers = claims.flatMap(({ number }) => number ?? []).join(", ");
  return numbers ? `${claims.length > 1 ? "Claims" : "Claim"} ${numbers}` : "Abstract";
}

/** @param {Api.SearchRequest} request @param {Api.Result} result */
function asRun(request, result) {
  const { claim, claims, other_claims, filters, before } = result;
  const options = optionsOf(request);
  /** @param {Partial<Options>} changes */
  function remover(changes) {
    const rest = [changes, { ...changes, keywords_only: false }].map((one) => ({ ...options, ...one })).find(hasTarget);
    return rest && (() => searchFor(formRequest(rest).then((asked) => ({ ...asked, sort: request.sort }))));
  }
  // The form already shows a claim that stands alone.
  const isInForm =
    request.claim &&
    !other_claims.length &&
    claims.length === 1 &&
    claims[0].chain.length < 2 &&
    !isForAnotherClaim(request);
  return h(
    "div.as-run",
    { role: "group", "aria-label": "The search as it was run" },
    claim &&
      !options.keywords_only &&
      h(
        isInForm ? "details.searched-claim.in-form" : "details.searched-claim",
        h("summary", h("b", `${claimNames(result)}: `), claim.text),
        claims.map(({ text }) => h("p.prose", text)),
      ),
    h(
      "p.terms",
      allConditions(options, result.query).map((one) => chip(one, remover(one.without))),
      before && !request.before && chip({ label: `Before ${before}` }),
      filters.filter((filter) => INHERITED.test(filter)).map((filter) => chip({ label: capitalised(filter) })),
      before && button("Without the date", withoutDate, "link"),
      other_claims.length > 0 &&
        !isForAnotherClaim(request) &&
        button(`Search all independent claims, also ${other_claims.join(", ")}`, searchAllClaims, "link"),
      options.keywords_only && hasClaim() && button("Rank by the claim", rankByClaim, "link"),
    ),
  );
}

export const withoutDate = () => refine({ any_date: true, before: null, published_only: false });

async function rankByClaim() {
  const claim = await attempt("The claim cannot be used", searchedClaim);
  if (claim) await refine(claim);
}
