/** The fields that describe a board, for a free game or for a day of the week. */
import { GameChoice, NumberField } from "./fields";
import { RuleIcon } from "./glyphs";
import { type Catalogue, type Settings, TIERS } from "./types";

type Size = Pick<Settings, "width" | "height" | "mines">;

const MINEFIELDS = {
  Beginner: { width: 9, height: 9, mines: 10 },
  Intermediate: { width: 16, height: 16, mines: 40 },
  Expert: { width: 30, height: 16, mines: 99 },
};
const PAINTINGS = {
  Small: { width: 5, height: 5, mines: 5 },
  Medium: { width: 7, height: 7, mines: 10 },
  Large: { width: 10, height: 10, mines: 20 },
};

/** The classic games. From Intermediate on they need the patterns that veterans know. */
export const PRESETS: [name: string, settings: Settings][] = Object.entries(MINEFIELDS).map(
  ([name, size]) => {
    const tier = name === "Beginner" ? "basic" : "pairs";
    return [name, { ...size, colours: null, rules: [], tier }];
  },
);

/** The settings as the server takes them, without those that the form hides. */
export function orderOf(settings: Settings) {
  return {
    ...settings,
    mines: settings.colours ? null : settings.mines,
    hard_steps: settings.tier === "basic" ? null : settings.hard_steps,
  };
}

interface Props {
  catalogue: Catalogue;
  settings: Settings;
  onChange: (settings: Settings) => void;
}

export function RecipeFields({ catalogue: { rules, lessons, limits }, settings, onChange }: Props) {
  const { width, height, colours, mines, tier } = settings;
  const change = (part: Partial<Settings>) => onChange({ ...settings, ...part });
  const side = colours || settings.rules.length ? limits.variant_side : limits.side;
  const cramped = !colours && tier === "complete" && (Math.min(width, height) < 9 || mines < 14);
  const isChosen = (size: Size) =>
    size.width === width && size.height === height && (colours !== null || size.mines === mines);

  function chooseGame(next: number | null) {
    const usual = next ? PAINTINGS.Medium : MINEFIELDS.Beginner;
    change({ colours: next, ...(Boolean(next) === Boolean(colours) ? {} : usual) });
  }

  function toggle(rule: string, wanted: boolean) {
    change({
      rules: rules.filter((name) => (name === rule ? wanted : settings.rules.includes(name))),
    });
  }

  return (
    <>
      <GameChoice colours={colours} onChange={chooseGame} />
      <fieldset class="tabs" aria-label="Size">
        {Object.entries(colours ? PAINTINGS : MINEFIELDS).map(([name, size]) => (
          <button
            type="button"
            key={name}
            aria-pressed={isChosen(size)}
            onClick={() => change(size)}
          >
            {name}
          </button>
        ))}
      </fieldset>
      <div class="row sizes">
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
                onChange={(event) => toggle(rule, event.currentTarget.checked)}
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
      <div class="row sizes">
        {tier !== "basic" && (
          <NumberField
            label="Hard steps"
            value={settings.hard_steps ?? null}
            least={1}
            most={width * height}
            empty="any"
            onChange={(value) => change({ hard_steps: value })}
          />
        )}
        <NumberField
          label="Difficulty"
          value={settings.difficulty ?? null}
          least={1}
          most={9999}
          empty="any"
          onChange={(value) => change({ difficulty: value })}
        />
      </div>
      <p class="muted small">
        {tier !== "basic" && "A hard step needs more than one clue. "}A 9×9 board at this tier
        usually has a difficulty of {USUAL_DIFFICULTY[tier]}.
      </p>
      {cramped && <p class="notice">This tier needs about 9×9 tiles and 14 mines, or more.</p>}
    </>
  );
}

const USUAL_DIFFICULTY: Record<string, string> = {
  basic: "10 to 35",
  pairs: "20 to 65",
  linear: "35 to 100",
  lp: "45 to 140",
  rounding: "55 to 100",
  complete: "65 to 170",
};
