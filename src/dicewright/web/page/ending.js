// After a game: how it went, and this browser's own check of its dice.

import { standingsChart } from "./chart.js";
import { counted, el, put } from "./dom.js";
import { checkLog } from "./fair.js";
import { notesOn } from "./notes.js";

export function ending(room, about, state) {
  const verdict = el("div", { class: "verdict", role: "status" }, "Checking the dice…");
  const log = `/api/rooms/${room}/log`;
  const say = (outcome, ...words) => {
    verdict.dataset.outcome = outcome;
    put(verdict, words);
  };
  fetch(log)
    .then((response) => (response.ok ? response.text() : Promise.reject()))
    .then((text) => check(text, notesOn(room), state, say), () => say("unknown", "The log could not be fetched. Reload to try again."));
  return [
    state.standings.length > 1 && state.game && el("section", { class: "card" },
      el("h2", {}, "How the standings moved"),
      standingsChart(state.standings, state.game.turns, state.seats)),
    el("section", { class: "card" },
      el("h2", {}, "Were the dice fair?"),
      verdict,
      el("p", {}, el("a", { href: log, download: true }, "Download the log"), " to watch it again, or to check it on your own machine:"),
      el("p", {}, el("code", {}, `dicewright verify dicewright-${room}.jsonl${about.file && ` --game ${about.file}`} --hash ${state.last_hash.slice(0, 32)}`))),
  ];
}

function check(text, notes, state, say) {
  try {
    const { dice, isStirred, unredeemed } = checkLog(text, notes, state.last_hash, state.you);
    const checked = `This browser checked ${counted(dice, "die", "dice")} against the sealed seed.`;
    if (!isStirred) say("unstirred", el("b", {}, "They follow from the seed. "), `${checked} It stirred in no chance of its own, so it cannot vouch for more.`);
    else if (unredeemed) say("incomplete", el("b", {}, "Probably. "), `${checked} Its own chance is in them, but that of ${counted(unredeemed, "other player")} is missing. Either it never arrived, or the host left it out to get other dice.`);
    else say("fair", el("b", {}, "Yes. "), `${checked} It stirred chance of its own into every one, so the host could not pick them.`);
  } catch (fault) {
    say("failed", el("b", {}, "No. "), fault.message);
  }
}
