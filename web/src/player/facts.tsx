/** The facts that the board does not show. A fact that starts with a player is on their card. */
import { seatStyle } from "./seats";
import { capital, spoken, terms } from "./words";

const MOST_VALUES = 8;

/** For each predicate, how many copies there are of each list of arguments. */
type Sheet = Map<string, Map<string, number>>;

function sheets(facts: string[], players: string[], tiled: string[]): Map<string, Sheet> {
  const owners = new Map<string, Sheet>([...players, ""].map((name) => [name, new Map()]));
  for (const marked of facts) {
    const fact = marked.replace(/^!/, "");
    const [predicate = "", first = ""] = fact.split(" ", 2);
    if (tiled.includes(predicate)) continue;
    if (players.some((name) => fact === `turn ${name}`)) continue; // the headline says it
    const owner = players.length > 1 && players.includes(first) ? first : "";
    const value = terms(fact)
      .slice(owner ? 2 : 1)
      .join(" ")
      .replace(/(\d) (?=-?\d)/g, "$1, ");
    const sheet = owners.get(owner);
    const values = sheet?.get(predicate) ?? new Map<string, number>();
    sheet?.set(predicate, values.set(value, (values.get(value) ?? 0) + 1));
  }
  return owners;
}

const inOrder = new Intl.Collator("en", { numeric: true }).compare;

function Values({ values }: { values: Map<string, number> }) {
  const chips = [...values]
    .sort(([a], [b]) => inOrder(a, b))
    .map(([value, copies]) => (
      <span class="pp-chip" key={`${value} ${copies}`}>
        {copies > 1 ? `${value} ×${copies}`.trim() : value || "✓"}
      </span>
    ));
  if (chips.length <= MOST_VALUES) return <>{chips}</>;
  return (
    <details>
      <summary>{chips.length} in all</summary>
      {chips}
    </details>
  );
}

interface Props {
  facts: string[];
  players: string[];
  tiled: string[];
  you?: string | null;
}

export function Facts({ facts, players, tiled, you }: Props) {
  const filled = [...sheets(facts, players, tiled)].filter(([, sheet]) => sheet.size);
  if (!filled.length) return null;
  return (
    <section class="pp-facts" aria-label="How things stand">
      {filled.map(([owner, sheet]) => (
        <div class="pp-sheet" key={owner} style={seatStyle(players, owner)}>
          {owner && (
            <p class="pp-owner">
              {spoken(owner)}
              {owner === you && " (you)"}
            </p>
          )}
          <dl>
            {[...sheet].map(([predicate, values]) => (
              <div key={predicate}>
                <dt>{capital(predicate.replaceAll("_", " "))}</dt>
                <dd>
                  <Values values={values} />
                </dd>
              </div>
            ))}
          </dl>
        </div>
      ))}
    </section>
  );
}
