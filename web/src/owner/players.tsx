/** Finding a player, to take an unfit name off the leaderboards. */

import { useState } from "preact/hooks";
import type { Schemas } from "../shared/schema";
import { moment } from "../shared/time";
import { Action, type Column, Form, Section, Table } from "./parts";
import { staff } from "./staff";

type Player = Schemas["FoundPlayer"];

export function Players() {
  const [found, setFound] = useState<Player[]>();
  async function find(fields: FormData) {
    const query = { name: `${fields.get("name")}` };
    setFound((await staff.get("/api/players", { query })).players);
  }
  async function remove({ id }: Player) {
    await staff.delete("/api/players/{id}", { path: { id } });
    setFound((players) => players?.filter((player) => player.id !== id));
  }
  const columns: Column<Player>[] = [
    ["Player", (player) => <bdi>{player.name}</bdi>],
    ["First seen", (player) => moment(player.created)],
    [
      "Remove",
      (player) => (
        <Action
          class="danger"
          ask={`Delete ${player.name}, with their stars and saved levels?`}
          act={() => remove(player)}
        >
          Delete
        </Action>
      ),
    ],
  ];
  return (
    <Section title="Find a player">
      <Form button="Find" submit={find}>
        <label class="field">
          Name, or a part of it
          <input name="name" required maxLength={80} />
        </label>
      </Form>
      {found?.length === 0 && <p class="muted">No player has such a name.</p>}
      {!!found?.length && <Table label="Players found" columns={columns} rows={found} />}
    </Section>
  );
}
