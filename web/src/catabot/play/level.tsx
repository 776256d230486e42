/** Opens a level, and knows what comes before and after it. */

import { anyone, player } from "../../shared/api";
import { type Loaded, useLoad } from "../../shared/hooks";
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

const link = (words: string, address: string) => ({ words, go: () => location.assign(address) });

async function surroundings(play: Play, reload: () => void): Promise<Surroundings> {
  const [kind, number] = [play.view.game, play.number ?? 0];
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
      const go = () => (location.hash === "#/crowd" ? reload() : location.assign("#/crowd"));
      const skip = () => player.post("/api/plays/{id}/abandon", { path: { id: play.id } }).then(go);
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

export function LevelPage({ wanted }: { wanted: Wanted }) {
  const loaded: Loaded<{ play: Play; around: Surroundings } | null> = useLoad(async () => {
    const play = await ("id" in wanted
      ? player.get("/api/plays/{id}", { path: { id: Number(wanted.id) } }).then(asCatabotPlay)
      : player.post("/api/plays", { body: { game: "catabot", resume: true, ...wanted } }));
    if (!play) return null;
    const afresh = "source" in wanted && wanted.source !== "crowd" ? loaded.reload : undefined;
    return { play, around: { ...(await surroundings(play, loaded.reload)), afresh } };
  }, [wanted]);
  if (loaded.error) return <Notice title="This room will not open">{loaded.error.message}</Notice>;
  const found = loaded.data;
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
