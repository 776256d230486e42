/** The two codes that a player may type: a contest's, and one that carries progress over. */
import { useState } from "preact/hooks";
import { anyone, player } from "../../shared/api";
import { submitting } from "../../shared/forms";
import { useAction } from "../../shared/hooks";
import { remember } from "../../shared/storage";
import { Failure } from "../../shared/widgets";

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
          <input
            required
            maxLength={80}
            autocomplete="off"
            spellcheck={false}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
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
  async function join(typed: string) {
    const { id } = await player.post("/api/entries", { body: { code: typed } });
    location.assign(`#/contest/${id}`);
  }
  return <OneLineForm label="Join code" button="Join" initial={code} submit={join} />;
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
        label="Code from your other device"
        button="Carry on here"
        initial={code}
        submit={carry}
      />
      <p class="muted">This takes the place of any progress made in this browser.</p>
    </>
  );
}
