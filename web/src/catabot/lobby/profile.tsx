/** The player's name, carrying progress between devices, and signing out. */
import { useState } from "preact/hooks";
import { player } from "../../shared/api";
import { useAction, useLoad, useWindowEvent } from "../../shared/hooks";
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

/** The key comes first, so that nobody is signed out before they have a way back. */
export function SignOut() {
  const [key, setKey] = useState<string>();
  const { run, busy, error } = useAction();
  async function leave() {
    await player.delete("/api/me/token");
    remember("player", null);
    history.replaceState(null, "", "/catabot");
    location.reload();
  }
  return (
    <>
      <button
        type="button"
        disabled={busy}
        onClick={() => run(async () => setKey((await player.post("/api/me/keys")).key))}
      >
        Sign out
      </button>
      {!key && <Failure error={error} />}
      {key && (
        <Dialog title="Keep your key" onClose={() => setKey(undefined)}>
          <p>
            Your stars, levels and contest results all stay. Write this key down or take a photo of
            it: it signs you in again on any computer. Your earlier keys still work too.
          </p>
          <output class="code" aria-label="Your key">
            {key}
          </output>
          <Failure error={error} />
          <button type="button" class="primary" disabled={busy} onClick={() => run(leave)}>
            I have my key. Sign me out
          </button>
        </Dialog>
      )}
    </>
  );
}

const FORGET =
  "Delete your name, stars, saved levels and contest results, on every device? This cannot be undone. To leave a shared computer, sign out instead.";

function Forget() {
  const { run, error } = useAction();
  async function forget() {
    if (!confirm(FORGET)) return;
    await player.delete("/api/me");
    remember("player", null);
    location.assign("/");
  }
  return (
    <>
      <button type="button" class="danger" onClick={() => run(forget)}>
        Forget me everywhere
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
  // Left open, the dialog would block a screen that hides the corner it hangs from.
  useWindowEvent("hashchange", () => setOpen(false));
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
          <h3>On a shared computer</h3>
          <SignOut />
          <h3>Take your progress along</h3>
          <Leaving />
          <CarryForm />
          <Forget />
        </Dialog>
      )}
    </>
  );
}
