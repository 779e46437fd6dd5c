// What went wrong, in the page's words.

/** The API's names, as the page's controls are labelled. */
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
  /** `mayPass`: the same request could work later. */
  constructor(message, { status, mayPass = false } = {}) {
    super(message);
    Object.assign(this, { status, mayPass });
  }
}

export function inPageWords(detail) {
  const label = (_, before, name, index) => `${before}${LABELS[name]}${index ? `, number ${Number(index) + 1}` : ""}: `;
  return detail.replace(PLACE, label).replace(/^request: (.)/, (_, first) => first.toUpperCase());
}

export function refusal(status, detail) {
  const message = status === 401 ? "This server needs its API key." : typeof detail === "string" && inPageWords(detail);
  return new Problem(message || `The server answered ${status}.`, {
    status,
    mayPass: status >= 500 || [401, 409, 429].includes(status),
  });
}
