// Show the front page, or the room that the address names.

import { BagPage } from "./bag.js";
import { useKinds } from "./dice.js";
import { byId, el, entitle, put } from "./dom.js";
import { showHome } from "./home.js";
import { Line } from "./net.js";
import { TablePage } from "./table.js";

function sorry(text) {
  entitle("Nothing here");
  put(byId("toast"));
  put(byId("main"), el("section", { class: "card narrow" }, el("p", {}, text), el("a", { href: "/" }, "Open a table of your own")));
}

function enter(room) {
  let page, invitation;
  const line = new Line(room, {
    welcome(message) {
      if (invitation && invitation.version !== message.version) location.reload();
      invitation = message;
      useKinds(message.dice);
      page?.reconnected();
    },
    state(message) {
      page ??= new (message.phase === "bag" ? BagPage : TablePage)(line, invitation);
      page.show(message);
    },
    refused: sorry,
  });
}

const room = location.pathname.match(/^\/r\/([^/]+)/)?.[1];
if (room) enter(room);
else showHome().catch((error) => sorry(error.message));
