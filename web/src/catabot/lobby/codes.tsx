/** The codes that a player may type: a contest's, and those that bring their progress here. */
import { useState } from "preact/hooks";
import { anyone, player } from "../../shared/api";
import { submitting } from "../../shared/forms";
import { useAction } from "../../shared/hooks";
import { remember } from "../../shared/storage";
import { Failure } from "../../shared/widgets";
import "./people.css";

// A shared computer must not offer one student's name or key to the next.
const TYPED = { required: true, maxLength: 80, autocomplete: "off", spellcheck: false };

interface Props {
  label: string;
  button: string;
  initial?: string;
  submit: (text: string) => Promise<unknown>;
}

export function OneLineForm({ label, button, initial = "", submit }: Props) {
  const [text, setText] = useState(initial);
  const { run, busy, error } = useAction();
  return (
    <form class="stack" onSubmit={submitting(() => run(() => submit(text.trim())))}>
      <div class="row one-line">
        <label class="field">
          {label}
          <input {...TYPED} value={text} onInput={(event) => setText(event.currentTarget.value)} />
        </label>
        <button type="submit" disabled={busy}>
          {button}
        </button>
      </div>
      <Failure error={error} />
    </form>
  );
}

export function JoinForm({ code }: { code?: string }) {
  const { run, busy, error } = useAction();
  async function join(fields: FormData) {
    const body = { code: `${fields.get("code")}`, name: `${fields.get("name")}` };
    const { id } = await player.post("/api/entries", { body });
    location.assign(`#/contest/${id}`);
  }
  return (
    <>
      <form
        class="stack"
        onSubmit={submitting((event) => {
          const fields = new FormData(event.currentTarget);
          run(() => join(fields));
        })}
      >
        <label class="field">
          Join code
          <input name="code" {...TYPED} defaultValue={code} />
        </label>
        <label class="field">
          Your name, as your teacher knows it
          <input name="name" {...TYPED} pattern=".*\S.*" />
        </label>
        <p class="muted">Only your teacher and the others in this contest see this name.</p>
        <Failure error={error} />
        <p>
          <button type="submit" class="primary" disabled={busy}>
            Join
          </button>
        </p>
      </form>
      <details class="returning">
        <summary>Been here before? Sign in with your key</summary>
        <div class="stack">
          <CarryForm />
        </div>
      </details>
    </>
  );
}

export function CarryForm({ code }: { code?: string }) {
  async function carry(typed: string) {
    const { token } = await anyone.post("/api/transfers", { body: { code: typed } });
    remember("player", token);
    history.replaceState(null, "", "/catabot");
    location.reload();
  }
  return (
    <>
      <OneLineForm
        label="Your key, or a code from your other device"
        button="Carry on here"
        initial={code}
        submit={carry}
      />
      <p class="muted">This takes the place of any progress made in this browser.</p>
    </>
  );
}
