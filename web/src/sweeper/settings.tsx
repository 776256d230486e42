/** Choosing the next board. */
import { useState } from "preact/hooks";
import { player } from "../shared/api";
import { submitting } from "../shared/forms";
import { Dialog, Failure } from "../shared/widgets";
import { useAttempt } from "./attempt";
import { orderOf, RecipeFields } from "./recipe";
import { save, saved } from "./saved";
import type { Catalogue, Play, Settings } from "./types";

export async function newBoard(settings: Settings): Promise<Play> {
  const play = await player.post("/api/sweeper/boards", { body: orderOf(settings) });
  save("settings", settings);
  return play;
}

export const openCode = (text: string) => player.post("/api/sweeper/imports", { body: { text } });

export function show(play: Play): void {
  location.hash = `#/play/${play.id}`;
}

export function SettingsDialog({
  catalogue,
  onClose,
}: {
  catalogue: Catalogue;
  onClose: () => void;
}) {
  const [settings, setSettings] = useState(saved("settings"));
  const [code, setCode] = useState("");
  const making = useAttempt(settings);
  const opening = useAttempt(code);
  const make = () => newBoard(settings).then(show).then(onClose);
  const open = () =>
    openCode(code.split("#/code/").at(-1) ?? "")
      .then(show)
      .then(onClose);

  return (
    <Dialog title="New board" class="settings" onClose={onClose}>
      <form class="stack" onSubmit={submitting(() => making.run(make))}>
        <RecipeFields {...{ catalogue, settings }} onChange={setSettings} />
        <Failure error={making.error} />
        <button type="submit" class="primary" disabled={making.busy}>
          {making.busy ? "Making the board…" : "Play"}
        </button>
      </form>
      <form class="row pasting" onSubmit={submitting(() => opening.run(open))}>
        <label class="field">
          Or a share code or Mines ID
          <input
            required
            value={code}
            placeholder="sw1-…"
            spellcheck={false}
            onInput={(event) => setCode(event.currentTarget.value)}
          />
        </label>
        <button type="submit" disabled={opening.busy}>
          Open
        </button>
      </form>
      <Failure error={opening.error} />
    </Dialog>
  );
}
