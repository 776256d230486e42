/** The owner's form for the daily recipes. */
import { useState } from "preact/hooks";
import { owner } from "../shared/api";
import { submitting } from "../shared/forms";
import { useAction, useLoad, useStored } from "../shared/hooks";
import type { Schemas } from "../shared/schema";
import { Await, Dialog, Failure } from "../shared/widgets";
import { useAttempt } from "./attempt";
import { orderOf, RecipeFields } from "./recipe";
import type { Catalogue, Settings } from "./types";

const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

export function Week({ catalogue }: { catalogue: Catalogue }) {
  const [token] = useStored<string | null>("owner", null);
  return (
    <section class="card stack week">
      <h1>Daily recipes</h1>
      <p>
        A recipe says what kind of board a day of the week gets. A day's board is made when the
        first player starts it, and a later change waits for the next week.
      </p>
      {token ? (
        <Days catalogue={catalogue} />
      ) : (
        <p class="notice">
          Only the server's owner can change them. Sign in on <a href="/owner">the owner's page</a>,
          then come back.
        </p>
      )}
    </section>
  );
}

function Days({ catalogue }: { catalogue: Catalogue }) {
  const loaded = useLoad(() => owner.get("/api/sweeper/recipes"), []);
  const [editing, setEditing] = useState<number>();
  const { run, error } = useAction();
  const reset = (weekday: number) =>
    owner.delete("/api/sweeper/recipes/{weekday}", { path: { weekday } }).then(loaded.reload);
  function close() {
    setEditing(undefined);
    loaded.reload();
  }
  return (
    <Await of={loaded}>
      {({ week }) => (
        <>
          {week.map((recipe, weekday) => (
            <div class="row day" key={weekday}>
              <p>
                <b>{DAYS[weekday]}</b> {[recipe.title, ...recipe.rules].join(" · ")}
              </p>
              {recipe.custom && (
                <button
                  type="button"
                  aria-label={`Reset ${DAYS[weekday]}`}
                  onClick={() => run(() => reset(weekday))}
                >
                  Reset
                </button>
              )}
              <button
                type="button"
                aria-label={`Change ${DAYS[weekday]}`}
                onClick={() => setEditing(weekday)}
              >
                Change
              </button>
              {editing === weekday && <DayDialog {...{ catalogue, recipe, weekday, close }} />}
            </div>
          ))}
          <Failure error={error} />
        </>
      )}
    </Await>
  );
}

interface DayProps {
  catalogue: Catalogue;
  recipe: Schemas["DailyRecipe"];
  weekday: number;
  close: () => void;
}

function DayDialog({ catalogue, recipe, weekday, close }: DayProps) {
  const [settings, setSettings] = useState<Settings>({ ...recipe, mines: recipe.mines ?? 0 });
  const { run, busy, error } = useAttempt(settings);
  const request = { path: { weekday }, body: orderOf(settings) };
  const store = () => owner.post("/api/sweeper/recipes/{weekday}", request).then(close);
  return (
    <Dialog title={`${DAYS[weekday]}'s board`} class="settings" onClose={close}>
      <form class="stack" onSubmit={submitting(() => run(store))}>
        <RecipeFields {...{ catalogue, settings }} onChange={setSettings} />
        <Failure error={error} />
        <button type="submit" class="primary" disabled={busy}>
          {busy ? "Making a trial board…" : "Save"}
        </button>
      </form>
    </Dialog>
  );
}
