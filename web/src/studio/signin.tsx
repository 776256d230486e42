import { useState } from "preact/hooks";
import { Client } from "../shared/api";
import { submitting } from "../shared/forms";
import { useAction } from "../shared/hooks";
import { remember } from "../shared/storage";
import { Trouble } from "./words";

export function SignIn({ onDone }: { onDone: () => void }) {
  const [token, setToken] = useState("");
  const { run, busy, error } = useAction();

  async function signIn() {
    const typed = token.trim();
    const client = new Client(() => (/^[ -~]+$/.test(typed) ? typed : null));
    const { allowed } = await client.get("/api/studio");
    if (!allowed) throw new Error("That is not the owner's token.");
    remember("owner", typed);
    onDone();
  }

  return (
    <div class="sheet">
      <form class="stack card" onSubmit={submitting(() => run(signIn))}>
        <h2>Running programs here needs the owner's token</h2>
        <p>
          You can still edit and save. On your own machine, <code>playproof serve</code> gives you a
          studio that needs no token.
        </p>
        <div class="row last">
          <label class="field wide">
            Owner's token
            <input
              type="password"
              required
              value={token}
              onInput={(event) => setToken(event.currentTarget.value)}
            />
          </label>
          <button type="submit" class="primary" disabled={busy}>
            Sign in
          </button>
        </div>
        <Trouble error={error} />
      </form>
    </div>
  );
}
