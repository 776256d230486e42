/** One contest, as its teacher or the owner sees it. */

import { useState } from "preact/hooks";
import { useLoad } from "../shared/hooks";
import { moment } from "../shared/time";
import { Await, CopyButton, Dialog, plural } from "../shared/widgets";
import { type Contest, Settings, State, settingsIn, teacherTokens } from "./contests";
import { Gradebook } from "./gradebook";
import { Action, Form, Section } from "./parts";
import { Problems } from "./problems";
import { Report } from "./report";
import { staff, WATCH } from "./staff";

function TeacherLink({ id }: { id: number }) {
  const [token, setToken] = useState(teacherTokens.get(id));
  async function renew() {
    const made = await staff.post("/api/contests/{id}/token", { path: { id } });
    teacherTokens.set(id, made.token);
    setToken(made.token);
  }
  return (
    <Section title="For the teacher">
      <p class="muted">
        This link opens this contest and nothing else.{" "}
        {token ? "Copy it now: it is shown only once." : "A new one ends the old."}
      </p>
      {token ? (
        <div class="row">
          <input
            readOnly
            class="grown"
            aria-label="The teacher’s link"
            value={`${location.origin}/teacher#/token/${token}`}
          />
          <CopyButton text={`${location.origin}/teacher#/token/${token}`} />
        </div>
      ) : (
        <p>
          <Action act={renew}>Make a new link</Action>
        </p>
      )}
    </Section>
  );
}

export function ContestPage({ id, owner }: { id: number; owner: boolean }) {
  const path = { id };
  const loaded = useLoad(
    () => staff.get("/api/contests/{id}", { path }),
    [id],
    () => WATCH,
  );
  const [editing, setEditing] = useState<Contest>();
  async function save(fields: FormData) {
    await staff.patch("/api/contests/{id}", { path, body: settingsIn(fields) });
    setEditing(undefined);
    loaded.reload();
  }
  return (
    <Await of={loaded}>
      {(contest) => (
        <>
          <div class="row spread">
            <div>
              <div class="row">
                <h1>{contest.name}</h1>
                <State contest={contest} />
              </div>
              <p class="muted">
                {moment(contest.starts)} to {moment(contest.ends)} ·{" "}
                {plural(contest.levels, "level")} · {contest.hints ? "hints allowed" : "no hints"}
                {contest.formulas && " · formulas shown"}
                {contest.proofs && " · proofs shown"}
              </p>
            </div>
            <div class="row">
              <button type="button" onClick={() => setEditing(contest)}>
                Change
              </button>
              {owner && (
                <Action
                  class="danger"
                  ask="Delete this contest, with its problems and its plays?"
                  act={() =>
                    staff
                      .delete("/api/contests/{id}", { path })
                      .then(() => location.assign("#/contests"))
                  }
                >
                  Delete
                </Action>
              )}
            </div>
          </div>
          <div class="columns">
            <Section title="For the class">
              <p class="muted">At {location.host}/catabot, choose Contests and enter:</p>
              <div class="row spread">
                <output class="code" aria-label="Join code">
                  {contest.code}
                </output>
                <CopyButton
                  text={`${location.origin}/catabot#/join/${contest.code}`}
                  label="Copy link"
                />
              </div>
            </Section>
            {owner && <TeacherLink id={id} />}
          </div>
          <Problems contest={id} onChange={loaded.reload} />
          <Gradebook id={id} levels={contest.levels} />
          <Report contest={id} />
          {editing && (
            <Dialog title="Change the contest" onClose={() => setEditing(undefined)}>
              <Form button="Save" submit={save}>
                <Settings contest={editing} />
              </Form>
            </Dialog>
          )}
        </>
      )}
    </Await>
  );
}
