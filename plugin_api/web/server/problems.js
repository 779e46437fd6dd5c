// What went wrong, in the page's words.

/**
 * The API's names, as the page's controls are labelled.
 * @satisfies {Partial<Record<keyof (Api.SearchRequest & Api.Body<"chart/cover"> & Api.Body<"numbers">), string>>}
 */
const LABELS = {
  claim: "Claim",
  patent: "Patent",
  claim_number: "Claim number",
  before: "Before",
  query: "Keywords",
  cpc: "Classes",
  ipc: "Classes",
  added_since: "Added to the store since",
  within: "Within these numbers",
  exclude: "Marked documents",
  like: "Relevant documents",
  id: "Number",
  file: "File",
  elements: "Elements",
};

// "request.before: ", "elements.7: " or "claim_number.constrained-int: "
const PLACE = new RegExp(
  `(^|; )(?:request\\.|split: )?(${Object.keys(LABELS).join("|")})(?:\\.(\\d+))?(?:\\.\\S+)?: `,
  "g",
);

export class Problem extends Error {
  /**
   * `mayPass`: the same request could work later. `fetchable` is a number that the store lacks.
   * @param {string} message @param {{status?: number, mayPass?: boolean, fetchable?: string | null}} [options]
   */
  constructor(message, { status, mayPass = false, fetchable } = {}) {
    super(message);
    this.status = status;
    this.mayPass = mayPass;
    this.fetchable = fetchable;
  }
}

/** @param {unknown} error */
export function asProblem(error) {
  return error instanceof Problem ? error : new Problem(error instanceof Error ? error.message : `${error}`);
}

/** @param {string} detail */
export function inPageWords(detail) {
  /** @type {(match: string, before: string, name: keyof typeof LABELS, index?: string) => string} */
  const label = (_, before, name, index) => `${before}${LABELS[name]}${index ? `, number ${Number(index) + 1}` : ""}: `;
  return detail
    .replace(PLACE, label)
    .replaceAll(/`(claimrank [^`]*)`/g, "“$1”")
    .replace(/^request: (.)/, (_, first) => first.toUpperCase());
}

/** @param {number} status @param {Partial<Api.Refusal>} refused */
export function refusal(status, { detail, fetchable }) {
  const message = status === 401 ? "This server needs a key." : typeof detail === "string" && inPageWords(detail);
  return new Problem(message || `The server answered ${status}.`, {
    status,
    fetchable,
    mayPass: status >= 500 || [401, 409, 429].includes(status),
  });
}
