// The front page: pick a game, its rules and its players. The form comes from the game's options.

import { dice, useKinds } from "./dice.js";
import { button, byId, el, form, inWords, labelled, put, select, toast } from "./dom.js";
import { fetchJson } from "./net.js";
import { myName, note, recentRooms, setMyName } from "./notes.js";

const FRIEND = "";
const MOST_RECENT = 5;

export async function showHome() {
  const menu = await fetchJson("/api/games");
  useKinds(menu.dice);
  const settings = el("div", { class: "settings" });
  let setup;
  const pick = (game) => put(settings, (setup = new Setup(game)).node);
  const showSettings = () => setTimeout(() => settings.scrollIntoView({ block: "nearest" }));
  const first = menu.games.find((each) => each.is_own) ?? menu.games.find((each) => each.presets.length) ?? menu.games[0];
  const card = (game) =>
    el("label", { class: "game" },
      el("input", { type: "radio", name: "game", value: game.key, checked: game === first, onchange: () => pick(game), onpointerup: showSettings }),
      el("b", {}, game.title, game.is_own && el("em", {}, "yours")),
      el("span", {}, game.is_outdated ? "Its file has an error, which the server's terminal shows. This is the last version that worked." : game.summary));
  pick(first);
  put(byId("title"), el("span", { class: "unseen" }, "Open a table"));
  put(byId("main"),
    el("div", { class: "home" },
      el("div", { class: "hero" },
        el("div", { "aria-hidden": "true" }, [["5", 6], ["20", 20], ["8", 8], ["4", 4]].map(([face, sides]) => dice([face], sides, { isRolling: true }))),
        el("p", {}, "Open a table, send the link, and play. Every browser checks the dice.")),
      form({ class: "opening" }, () => open("/api/tables", setup.wanted()),
        el("fieldset", { class: "games" }, el("legend", {}, "Game"), menu.games.map(card)),
        el("section", { class: "card" }, settings, el("button", { class: "primary wide" }, "Open the table"))),
      el("section", { class: "card extras" },
        el("h2", {}, "Just dice?"),
        el("p", {}, "Share a bag of dice, and roll for everyone or in private."),
        button("Open a dice bag", () => open("/api/bags", {}))),
      recent()));
}

async function open(path, wanted) {
  try {
    const { room, token } = await fetchJson(path, wanted);
    note(room, { token, startsAtOnce: wanted.name && wanted.seats.slice(1).every(Boolean) });
    location.assign(`/r/${room}`);
  } catch (error) {
    toast(error.message);
  }
}

function recent() {
  const rooms = recentRooms().slice(0, MOST_RECENT);
  const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const item = (each) => el("li", {}, el("a", { href: `/r/${each.room}` }, each.title), " ", el("small", {}, when(each.when)));
  return rooms.length > 0 && el("section", { class: "card extras" }, el("h2", {}, "Go back to"), el("ul", {}, rooms.map(item)));
}

/** One game's part of the form. */
class Setup {
  constructor(game) {
    this.game = game;
    this.size = game.options.find((each) => each.name === "players");
    this.seats = [];
    this.name = el("input", { name: "name", value: myName(), maxlength: 60, required: true, autocomplete: "nickname" });
    this.drawsFirst = el("input", { type: "checkbox", name: "draws_first" });
    this.rules = el("div");
    this.presetHelp = el("span");
    this.players = el("div");
    const presets = [["", "Standard"], ...game.presets.map((each) => [each.name, inWords(each.name)])];
    const onchange = (event) => this.usePreset(game.presets.find((each) => each.name === event.target.value));
    this.node = [
      el("h2", {}, game.title),
      game.presets.length > 0 && labelled("Rules", select(presets, "", { name: "preset", onchange }), this.presetHelp),
      game.options.length > 1 && el("details", {}, el("summary", {}, "Change the rules"), this.rules),
      this.players,
      this.size.high > 1 && labelled("Draw for who starts", this.drawsFirst),
      labelled("Your name", this.name),
    ];
    this.usePreset(undefined);
  }

  usePreset(preset) {
    const valueOf = (option) => preset?.values[option.name] ?? option.value;
    const options = this.game.options.filter((each) => each !== this.size);
    this.controls = options.map((option) => [option, control(option, valueOf(option))]);
    put(this.rules, this.controls.map(([option, input]) => labelled(inWords(option.name), input, option.help)));
    put(this.presetHelp, preset?.help);
    this.most = preset?.most_players ?? this.size.high;
    this.showSeats(preset?.values.players ?? this.chosenSize ?? this.size.value);
  }

  showSeats(count) {
    const fewest = Math.max(1, this.size.low ?? 1);
    const sizes = Array.from({ length: this.most - fewest + 1 }, (_, at) => [fewest + at, String(fewest + at)]);
    const bots = Object.keys(this.game.bots);
    const kinds = bots.map((name) => [name, bots.length > 1 ? `Bot: ${name}` : "A bot"]);
    const seat = (_, at) => {
      const person = [FRIEND, at ? "A friend" : "You"];
      return this.seats[at] ?? select([person, ...kinds], FRIEND, { name: `seat${at + 1}` });
    };
    this.seats = Array.from({ length: Math.min(count, this.most) }, seat);
    const onchange = (event) => {
      this.showSeats((this.chosenSize = Number(event.target.value)));
      this.players.querySelector("select").focus();
    };
    put(this.players,
      sizes.length > 1 && labelled("Players", select(sizes, this.seats.length, { name: "players", onchange })),
      this.seats.map((each, at) => labelled(`Seat ${at + 1}`, each)));
  }

  wanted() {
    const seats = this.seats.map((each) => each.value || null);
    const read = ([option, input]) => [option.name, option.kind === "bool" ? input.checked : input.value];
    setMyName(this.name.value);
    return {
      game: this.game.key,
      options: Object.fromEntries(this.controls.map(read)),
      seats,
      name: seats[0] ? null : this.name.value,
      draws_first: this.drawsFirst.checked,
    };
  }
}

function control(option, value) {
  const { name, kind, low: min, high: max } = option;
  if (kind === "bool") return el("input", { type: "checkbox", name, checked: value });
  if (kind === "enum") return select(option.choices.map((each) => [each, inWords(each)]), value, { name });
  return el("input", { type: "number", name, value, min, max, step: kind === "float" ? "any" : 1, required: true });
}
