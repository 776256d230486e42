/** The game as one file, which plays with no server. */
import { useState } from "preact/hooks";
import { owner, saveFile } from "../shared/api";
import { useAction } from "../shared/hooks";
import { Dialog } from "../shared/widgets";
import type { Diagnostic, Program } from "./api";
import type { Place } from "./places";
import { Problems } from "./problems";
import { Trouble } from "./words";

export function Export({ program, onShow }: { program: Program; onShow: (place: Place) => void }) {
  const [refusal, setRefusal] = useState<Diagnostic[] | Error>();
  const { run, busy } = useAction();

  async function save() {
    try {
      const { html, obstacles } = await owner.post("/api/studio/export", { body: program });
      if (html === null) setRefusal(obstacles);
      else saveFile(`${program.name.replace(/\.cep$/i, "")}.html`, html);
    } catch (error) {
      setRefusal(error as Error);
    }
  }

  function show(place: Place) {
    setRefusal(undefined);
    setTimeout(() => onShow(place)); // once the dialog has given the focus back
  }

  return (
    <>
      <button
        type="button"
        class="primary"
        title="Save the game as one page, which plays anywhere with no server"
        disabled={busy}
        onClick={() => run(save)}
      >
        {busy ? "Exporting…" : "Export"}
      </button>
      {refusal && (
        <Dialog title="The game was not exported" onClose={() => setRefusal(undefined)}>
          {refusal instanceof Error ? (
            <Trouble error={refusal} />
          ) : (
            <Problems diagnostics={refusal} onShow={show} />
          )}
        </Dialog>
      )}
    </>
  );
}
