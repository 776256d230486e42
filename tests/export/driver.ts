/** Runs an exported page's logic without a browser: node driver.js JOB FILE.wasm ARGUMENTS... */
import { readFileSync } from "node:fs";
import { Beliefs, observe } from "../../web/src/export/beliefs";
import { Computer } from "../../web/src/export/computer";
import { section } from "../../web/src/export/description";
import { CHANCE, Machine } from "../../web/src/export/machine";
import { seenStep, showFacts } from "../../web/src/export/moves";
import { Play } from "../../web/src/export/play";

const [job, file, input] = process.argv.slice(2);
const given = JSON.parse(input);
const module = new WebAssembly.Module(readFileSync(file));
const about = section(module, "playproof");
const play = new Play(module, about);
const audiences = [[], ...about.players.map((_, player) => [player])];

// The page's chance and clock are replaced, so that a test gives the same result each time.
let ticks = 0;
performance.now = () => ticks++;
let luck = 1;
Math.random = () => {
  luck = (luck * 48271) % 2147483647;
  return luck / 2147483647;
};
const anyOf = (items) => items[Math.floor(Math.random() * items.length)];

function moveAtRandom() {
  const labels = play.turn === CHANCE ? [] : play.options().map(({ label }) => label);
  if (play.mayQuiesce && Math.random() < 0.08) play.move("(quiesce)");
  else if (labels.length) play.move(anyOf(labels));
  else play.moveByChance();
}

const jobs = {
  /** Random plays, with what the designer and each player see at every moment. */
  wander: ({ seeds, steps }) =>
    seeds.map((seed) => {
      play.replay(seed, []);
      const moments = [];
      for (;;) {
        const last = play.steps.at(-1);
        moments.push({
          labels: play.options().map(({ label }) => label),
          turn: about.players[play.turn] ?? null,
          views: audiences.map((viewers) => ({
            ...play.view(viewers),
            last: last && seenStep(about, last, viewers),
          })),
        });
        if (play.turn === null || play.steps.length === steps) break;
        moveAtRandom();
      }
      return { moments, passed: play.passed, certificate: play.certificate({}) };
    }),

  /** The computer's choices after each history, from the same luck. */
  choose: ({ histories, times }) =>
    histories.map((history) => {
      luck = 1;
      play.replay(0, history);
      const computer = new Computer(module, about);
      return Array.from({ length: times }, () => computer.choose(play, play.turn, "normal"));
    }),

  /** The states that a player thinks possible after a history. */
  imagine: ({ history, player }) => {
    const machine = new Machine(module, about);
    const beliefs = new Beliefs(machine, player);
    play.replay(0, []);
    for (const label of history) {
      play.move(label);
      beliefs.learn(observe(play.machine, play.steps.at(-1), player), 400);
    }
    return beliefs.sample().map((state) => {
      machine.restore(state);
      return showFacts(machine.facts());
    });
  },
};

console.log(JSON.stringify(jobs[job](given)));
