/** The player's name, and carrying progress between devices. */
import { useState } from "preact/hooks";
import { player } from "../../shared/api";
import { useAction, useLoad } from "../../shared/hooks";
import { Icon } from "../../shared/icons";
import { remember } from "../../shared/storage";
import { CopyButton, Dialog, Failure } from "../../shared/widgets";
import { CarryForm, OneLineForm } from "./codes";

function Leaving() {
  const [code, setCode] = useState<string>();
  const { run, busy, error } = useAction();
  const make = () => run(async () => setCode((await player.post("/api/me/transfer")).code));
  return code ? (
    <>
      <div class="row spread">
        <output class="code">{code}</output>
        <CopyButton text={`${location.origin}/catabot#/carry/${code}`} label="Copy link" />
      </div>
      <p class="muted">Enter it on the other device within 15 minutes. It works once.</p>
    </>
  ) : (
    <>
      <button type="button" disabled={busy} onClick={make}>
        Get a code for another device
      </button>
      <Failure error={error} />
    </>
  );
}

function Forget() {
  const { run, error } = useAction();
  async function forget() {
    if (!confirm("Delete your name, stars and saved levels? This cannot be undone.")) return;
    await player.delete("/api/me");
    remember("player", null);
    location.assign("/");
  }
  return (
    <>
      <button type="button" class="danger" onClick={() => run(forget)}>
        Forget me
      </button>
      <Failure error={error} />
    </>
  );
}

function useName() {
  const me = useLoad(() => player.get("/api/me"), []);
  const rename = (name: string) => player.patch("/api/me", { body: { name } }).then(me.reload);
  return { name: me.data?.name, rename };
}

export function Profile() {
  const [open, setOpen] = useState(false);
  const { name, rename } = useName();
  if (name === undefined) return null;
  return (
    <>
      <button
        type="button"
        class="quiet me"
        aria-label={`You: ${name}`}
        onClick={() => setOpen(true)}
      >
        <Icon name="person" />
        <bdi>{name}</bdi>
      </button>
      {open && (
        <Dialog title={`Hello, ${name}`} onClose={() => setOpen(false)}>
          <OneLineForm
            label="Your name on leaderboards"
            button="Rename"
            initial={name}
            submit={rename}
          />
          <h3>Take your progress along</h3>
          <Leaving />
          <CarryForm />
          <Forget />
        </Dialog>
      )}
    </>
  );
}
