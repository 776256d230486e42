/** Choosing the next board. */
import { useState } from "preact/hooks";
import { player } from "../shared/api";
import { useAction } from "../shared/hooks";
import { Dialog, Failure } from "../shared/widgets";
import { GameChoice, NumberField } from "./fields";
import { RuleIcon } from "./glyphs";
import { save, saved } from "./saved";
import { type Catalogue, type Play, type Settings, TIERS } from "./types";

type Size = [name: string, width: number, height: number, mines: number];

const MINEFIELDS: Size[] = [
  ["Small", 9, 9, 14],
  ["Medium", 16, 16, 40],
  ["Large", 30, 16, 99],
];
const PAINTINGS: Size[] = [
  ["Small", 5, 5, 5],
  ["Medium", 7, 7, 10],
  ["Large", 10, 10, 20],
];

export async function newBoard(settings: Settings): Promise<Play> {
  const mines = settings.colours ? null : settings.mines;
  const play = await player.post("/api/sweeper/boards", { body: { ...settings, mines } });
  save("settings", settings);
  return play;
}

export const openCode = (text: string) => player.post("/api/sweeper/imports", { body: { text } });

export function show(play: Play): void {
  location.hash = `#/play/${play.id}`;
}

export function SettingsDialog(props: { catalogue: Catalogue; onClose: () => void }) {
  const { rules, lessons, limits } = props.catalogue;
  const [settings, setSettings] = useState(saved("settings"));
  const [code, setCode] = useState("");
  const { run, busy, error } = useAction();
  const { width, height, colours, mines, tier } = settings;
  const change = (part: Partial<Settings>) => setSettings({ ...settings, ...part });
  const sized = ([, width, height, mines]: Size) => ({ width, height, mines });
  const side = colours || settings.rules.length ? limits.variant_side : limits.side;
  const cramped = !colours && tier === "complete" && (Math.min(width, height) < 9 || mines < 14);

  const start = (make: () => Promise<Play>) => (event: Event) => {
    event.preventDefault();
    run(() => make().then(show).then(props.onClose));
  };

  function chooseGame(next: number | null) {
    const usual = (next ? PAINTINGS[1] : MINEFIELDS[0]) as Size;
    change({ colours: next, ...(Boolean(next) === Boolean(colours) ? {} : sized(usual)) });
  }

  function toggle(rule: string) {
    const wanted = (name: string) => settings.rules.includes(name) !== (name === rule);
    change({ rules: rules.filter(wanted) });
  }

  return (
    <Dialog title="New board" class="settings" onClose={props.onClose}>
      <form class="stack" onSubmit={start(() => newBoard(settings))}>
        <GameChoice colours={colours} onChange={chooseGame} />
        <div class="row sizes">
          <fieldset class="tabs" aria-label="Size">
            {(colours ? PAINTINGS : MINEFIELDS).map((size) => (
              <button
                type="button"
                key={size[0]}
                aria-pressed={size[1] === width && size[2] === height}
                onClick={() => change(sized(size))}
              >
                {size[0]}
              </button>
            ))}
          </fieldset>
          {(["width", "height"] as const).map((name) => (
            <NumberField
              key={name}
              label={name === "width" ? "Width" : "Height"}
              value={settings[name]}
              least={3}
              most={side}
              onChange={(value) => change({ [name]: value })}
            />
          ))}
          {!colours && (
            <NumberField
              label="Mines"
              value={mines}
              least={1}
              most={width * height - 1}
              onChange={(value) => change({ mines: value ?? mines })}
            />
          )}
        </div>
        <fieldset class="choices">
          <legend>Extra rules</legend>
          {rules.map((rule) => {
            const lesson = lessons.find(({ name }) => name === rule);
            return (
              <label key={rule} title={lesson?.rule}>
                <input
                  type="checkbox"
                  checked={settings.rules.includes(rule)}
                  onChange={() => toggle(rule)}
                />
                <RuleIcon rule={rule} />
                {lesson?.title ?? rule}
              </label>
            );
          })}
        </fieldset>
        <label class="field">
          Tier: the hardest step that the board needs
          <select value={tier} onChange={(event) => change({ tier: event.currentTarget.value })}>
            {Object.entries(TIERS).map(([name, meaning]) => (
              <option key={name} value={name}>
                {name}: {meaning.toLowerCase()}
              </option>
            ))}
          </select>
        </label>
        {cramped && <p class="notice">This tier needs about 9×9 tiles and 14 mines, or more.</p>}
        <Failure error={error} />
        <button type="submit" class="primary" disabled={busy}>
          {busy ? "Making the board…" : "Play"}
        </button>
      </form>
      <form
        class="row pasting"
        onSubmit={start(() => openCode(code.split("#/code/").at(-1) ?? ""))}
      >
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
        <button type="submit" disabled={busy}>
          Open
        </button>
      </form>
    </Dialog>
  );
}
