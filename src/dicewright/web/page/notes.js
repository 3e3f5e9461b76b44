// What this browser keeps of each room: its seat's token, and all that it needs to check the dice.

const PREFIX = "dicewright:";
const MOST_ROOMS = 60;
const spare = new Map(); // where a browser forbids storage

function read(key) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key)) ?? spare.get(key);
  } catch {
    return spare.get(key);
  }
}

function write(key, value) {
  spare.set(key, value);
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // It lasts for as long as the page does.
  }
}

export const notesOn = (room) => read(`room:${room}`) ?? {};

export function note(room, changes) {
  const notes = { ...notesOn(room), ...changes };
  write(`room:${room}`, notes);
  return notes;
}

export const recentRooms = () => read("rooms") ?? [];

export function visit(room, title) {
  const rooms = [{ room, title, when: Date.now() }, ...recentRooms().filter((each) => each.room !== room)];
  for (const old of rooms.splice(MOST_ROOMS)) localStorage.removeItem(`${PREFIX}room:${old.room}`);
  write("rooms", rooms);
}

export const myName = () => read("name") ?? "";
export const setMyName = (name) => write("name", name);
