/** Opens a level, and knows what comes before and after it. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { type ApiError, anyone, player } from "../../shared/api";
import { type Loaded, useLoad, useWindowEvent } from "../../shared/hooks";
import { sentence } from "../../shared/widgets";
import { Notice } from "../lobby/notice";
import type { Kind, Play } from "../types";
import { asCatabotPlay } from "../types";
import { addressOf, KINDS, WORLDS } from "../worlds";
import { PlayScreen } from "./screen";
import type { Surroundings } from "./won";

export type Wanted =
  | { id: string }
  | { source: "campaign"; kind: Kind; level: number }
  | { source: "contest"; contest: number; level: number }
  | { source: "daily" | "crowd" };

const CROWD = "#/crowd";

const link = (words: string, address: string) => ({ words, go: () => location.assign(address) });

async function surroundings(play: Play, number: number): Promise<Surroundings> {
  const kind = play.view.game;
  switch (play.source) {
    case "campaign": {
      const levels = (await anyone.get("/api/campaigns"))[kind] ?? [];
      const next = KINDS[KINDS.indexOf(kind) + 1];
      const beyond = next
        ? link(`On to ${WORLDS[next].name}`, addressOf(next))
        : link("Back to the map", addressOf(kind));
      return {
        title: `${WORLDS[kind].name} ${number}`,
        back: addressOf(kind),
        onward: number < levels.length ? link("Next level", addressOf(kind, number + 1)) : beyond,
        ranking: { board: "campaign", kind, level: number },
      };
    }
    case "contest": {
      const { levels } = await player.get("/api/entries/{id}", { path: { id: play.contest ?? 0 } });
      const back = `#/contest/${play.contest}`;
      const next = levels.find((level) => level.number > number);
      const onward = next
        ? link("Next level", `${back}/${next.number}`)
        : link("Back to the contest", back);
      return {
        title: `Contest level ${number}`,
        back,
        onward,
        ranking: { board: `contest:${play.contest}` },
      };
    }
    case "crowd": {
      const go = () => location.assign(CROWD);
      // A room that cannot be handed back, as when it has been deleted, must not hold its player.
      const skip = () =>
        player.post("/api/plays/{id}/abandon", { path: { id: play.id } }).then(go, go);
      return {
        title: "Crowd rescue",
        back: "#/",
        onward: { words: "Another", go },
        ranking: { board: "crowd" },
        skip,
      };
    }
    case "daily":
      return {
        title: "Today’s room",
        back: "#/",
        onward: link("Back to the map", "#/"),
        ranking: { board: "daily" },
      };
    case "sweeper": {
      const back = `/sweeper#/proof/${play.id}`;
      return {
        title: "A sweeper cell",
        back,
        onward: link("Take the proof back to the board", back),
      };
    }
    default:
      return { title: WORLDS[kind].name, back: "#/", onward: link("Back to the map", "#/") };
  }
}

/** The server says in a programmer's words what is wrong with an address. */
function inPlayersWords(error: Error): string {
  const missing = [404, 422].includes((error as ApiError).status);
  return missing ? "There is no such room, or it is not yours." : sentence(error.message);
}

export function LevelPage({ wanted }: { wanted: Wanted }) {
  const isCrowd = "source" in wanted && wanted.source === "crowd";
  const again = useRef(false);

  async function open(): Promise<Play | null> {
    if ("id" in wanted) {
      return asCatabotPlay(
        await player.get("/api/plays/{id}", { path: { id: Number(wanted.id) } }),
      );
    }
    // A level that has been won opens on that win, until the player asks to play again.
    const reopen = !isCrowd && !again.current;
    again.current = false;
    return player.post("/api/plays", {
      body: { game: "catabot", resume: true, reopen, ...wanted },
    });
  }

  function afresh() {
    again.current = true;
    loaded.reload();
  }

  const loaded: Loaded<{ play: Play; around: Surroundings } | null> = useLoad(async () => {
    const play = await open();
    if (!play) return null;
    // A play keeps the number that its level had when it began, and lessons have been added since.
    const around = await surroundings(play, "level" in wanted ? wanted.level : (play.number ?? 0));
    return { play, around: "id" in wanted || isCrowd ? around : { ...around, afresh } };
  }, [wanted]);

  // A crowd play takes its own address, so that a reload keeps it even once it is won.
  const found = loaded.data;
  useLayoutEffect(() => {
    if (isCrowd && found) history.replaceState(null, "", `#/play/${found.play.id}`);
  }, [found]);
  useWindowEvent("hashchange", () => isCrowd && location.hash === CROWD && loaded.reload());

  if (loaded.error) {
    return <Notice title="This room will not open">{inPlayersWords(loaded.error)}</Notice>;
  }
  if (found === null)
    return (
      <Notice title="Everyone is out">
        No catabots are waiting for the crowd. Come back later.
      </Notice>
    );
  if (found) return <PlayScreen key={found.play.id} first={found.play} around={found.around} />;
  return (
    <div class="opening bricks">
      <div class="spinner" role="status" aria-label="Loading" />
    </div>
  );
}
