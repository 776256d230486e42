/** Each player's colour, dark enough for text. One who is named after a colour gets that one. */
const NAMED = new Map([
  ["purple", "#5546d8"],
  ["orange", "#b4471a"],
  ["green", "#0a6f5c"],
  ["pink", "#a12a78"],
  ["blue", "#1f5bbf"],
  ["yellow", "#856400"],
  ["red", "#b3261e"],
  ["black", "#202020"],
  ["white", "#5b5878"],
]);
const IN_TURN = [...NAMED.values()];

/** A style that sets `--seat` to a player's colour. */
export function seatStyle(players: string[], name?: string | null) {
  if (!name) return undefined;
  return { "--seat": NAMED.get(name) ?? IN_TURN[players.indexOf(name) % IN_TURN.length] };
}
