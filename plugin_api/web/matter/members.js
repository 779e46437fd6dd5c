// Who can open the matter, and who is signed in.

import { askForKey, forgetKey, hasKey } from "../server/api.js";
import { loadMe, me } from "../server/me.js";
import { address, linkTo } from "../ui/address.js";
import { ask, attempt, confirmed } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { reloadPage } from "../ui/leaving.js";
import { blank, button, select, textField } from "../ui/parts.js";
import { offerUndo } from "../ui/undo.js";
import { mayLeave, leave } from "./actions.js";
import { get, receiveMatter } from "./entries.js";
import { remember } from "./list.js";
import { callMatter } from "./saving.js";

/** @import { EventOn } from "../ui/dom.js" */

/** Without members, whoever has the link may do all that an owner may. */
export const isOwner = () => !get("members") || get("members")?.owner === me.name;

/** @param {{add?: string[], remove?: string[]}} changes */
const changeMembers = (changes) =>
  attempt("The members were not changed", async () => {
    receiveMatter(await callMatter("members", changes));
    return true;
  });

async function addMember() {
  await loadMe();
  const others = me.colleagues.filter((name) => !get("members")?.members.includes(name));
  let chosen = "";
  const options = Object.fromEntries([["", "Choose someone"], ...others.map((name) => [name, name])]);
  const body = () => [
    h(
      "div.field",
      h(
        "label",
        h("span", "Person"),
        select(options, chosen, (name) => (chosen = name), { required: true }),
      ),
    ),
    h("p.hint", "They can read and change all of it, the private notes too. The list has everyone who can sign in."),
  ];
  if ((await ask("Add a member", body, ["Cancel", "Add"])) === "Add") await changeMembers({ add: [chosen] });
}

/** @param {string} name */
async function removeMember(name) {
  if (await changeMembers({ remove: [name] }))
    offerUndo(`${name} is no longer a member.`, () => Boolean(changeMembers({ add: [name] })));
}

async function take() {
  const effect = "Its link stops working for everyone else, until you add them as members. This cannot be undone.";
  if (!(await confirmed("Make this matter yours?", effect, "Make it mine"))) return;
  await attempt("The matter was not taken", async () => receiveMatter(await callMatter("take", {})));
  remember();
}

export function membersCard() {
  const access = get("members");
  /** @param {string} name */
  const row = (name) =>
    h(
      "li",
      { key: name },
      h("div", name),
      name === access?.owner
        ? h("span.badge", "owner")
        : isOwner() && button("Remove", () => removeMember(name), "link", { "aria-label": `Remove ${name}` }),
    );
  return h(
    "section.card",
    { key: "members", tabindex: -1 },
    h("h3", "Who can open it"),
    access && h("ul.rows", { "aria-label": "Members" }, access.members.map(row)),
    textField("Address", linkTo({ matter: address.matter }), () => {}, {
      tag: "input.code",
      readonly: true,
      onfocus: (/** @type {EventOn<HTMLInputElement>} */ { target }) => target.select(),
      hint: access
        ? "It opens for the members alone."
        : "Whoever has this address, and a key if the server needs one, can read, change and delete the matter.",
    }),
    access
      ? isOwner() && h("div.actions", button("Add a member", addMember))
      : me.name && h("div.actions", button("Make it mine", take)),
  );
}

async function signIn() {
  if (await askForKey()) reloadPage();
}

export const signInView = () =>
  h(
    "main.sheet",
    { key: "locked", tabindex: -1 },
    blank(
      "You are not signed in",
      h("p", "Sign in to go on. With single sign-on, reload the page. What is not saved yet is kept in this tab."),
      button("Sign in", signIn, "primary"),
    ),
  );

async function signOut() {
  if (!(await mayLeave())) return;
  forgetKey();
  leave({});
}

/** Someone whom a proxy has named signs out there. */
export function signedIn() {
  if (!me.name) return me.has_people && button("Sign in", signIn);
  return h("p.me", h("span", { title: me.name }, me.name), hasKey() && button("Sign out", signOut, "link"));
}
