// The search form: kept in step with the saved matter, and read as a request.

import { numbersIn } from "./api.js";
import { byId } from "./dom.js";
import { activity, redraw, save, state } from "./state.js";

const OPTIONS = ["published_only", "all_members", "depth", "score", "added_since", "within"];
const form = byId("form");

export function showForm() {
  for (const input of form.querySelectorAll("[name]")) {
    const value = state.form[input.name] ?? "";
    if (input.type === "radio") input.checked = input.value === value;
    else if (input.type === "checkbox") input.checked = Boolean(value);
    else input.value = value;
  }
  showDependents();
}

function showDependents() {
  byId("claim-field").hidden = state.form.source !== "claim";
  byId("patent-field").hidden = state.form.source !== "patent";
  byId("options-count").textContent = OPTIONS.filter((name) => state.form[name]).length || "";
}

export function setFields(fields) {
  Object.assign(state.form, fields);
  save();
  showForm();
}

const given = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value));

/** The fields that say which claim is meant. */
export function claimFields() {
  const { source, claim_number } = state.form;
  return given({ [source]: state.form[source]?.trim(), claim_number: Number(claim_number) });
}

export const datedClaimFields = () => given({ ...claimFields(), before: state.form.before });

export async function searchRequest() {
  const { query, scheme, classes, published_only, added_since, within, depth, score, all_members } = state.form;
  return {
    ...datedClaimFields(),
    ...given({ query, [scheme]: classes?.trim(), published_only, added_since, score }),
    ...(depth && { [depth]: true }),
    ...(all_members && { collapse: false }),
    ...(within?.trim() && { within: await numbersIn(new Blob([within])) }),
  };
}

export function startForm(onSubmit) {
  form.oninput = () => {
    state.form = Object.fromEntries(new FormData(form));
    save();
    showDependents();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  form.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  };
  byId("within-file").onchange = async ({ target }) => {
    if (!target.files.length) return;
    try {
      setFields({ within: (await numbersIn(target.files[0])).join("\n") });
      activity.searchError = null;
    } catch (error) {
      activity.searchError = error;
    }
    target.value = "";
    redraw();
  };
}
