/** Opening and saving: files, examples, and the drafts in this browser. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { decodeFile, saveFile } from "../shared/api";
import { useAction, useWindowEvent } from "../shared/hooks";
import { Icon } from "../shared/icons";
import type { Schemas } from "../shared/schema";
import { Dialog } from "../shared/widgets";
import { allDrafts, type Draft, deleteDraft, draftOf, nameOf, STARTER } from "./drafts";
import { Trouble, when } from "./words";

export type Example = Schemas["Example"];

interface Props {
  draft: Draft;
  examples: Example[];
  onRename: (name: string) => void;
  onOpen: (draft: Draft) => void;
}

export function FileBar(props: Props & { children: ComponentChildren }) {
  const { draft, onRename } = props;
  const [opening, setOpening] = useState(false);
  const save = () => saveFile(`${nameOf(draft).replace(/\.cep$/i, "")}.cep`, draft.text);
  useWindowEvent("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
    if (event.key === "s") save();
    else if (event.key === "o") setOpening(true);
    else return;
    event.preventDefault();
  });
  return (
    <div class="bar">
      <input
        class="file-name"
        aria-label="File name"
        maxLength={100}
        value={draft.name}
        onInput={(event) => onRename(event.currentTarget.value)}
        onBlur={() => onRename(nameOf(draft))}
      />
      <button type="button" onClick={() => setOpening(true)}>
        Open
      </button>
      <button type="button" onClick={save}>
        <Icon name="download" />
        Save
      </button>
      {props.children}
      {opening && <Opener {...props} onClose={() => setOpening(false)} />}
    </div>
  );
}

async function readFile(file: File): Promise<Draft> {
  const name = file.name.slice(-100);
  return draftOf(name, await decodeFile(name, file));
}

function Opener({ draft, examples, onOpen, onClose }: Props & { onClose: () => void }) {
  const [drafts, setDrafts] = useState(allDrafts);
  const { run, error } = useAction();

  function open(chosen: Draft) {
    onClose();
    onOpen(chosen);
  }

  function remove(doomed: Draft) {
    if (!confirm(`Delete ${nameOf(doomed)} and its plays? This cannot be undone.`)) return;
    deleteDraft(doomed.id);
    setDrafts(allDrafts());
  }

  return (
    <Dialog title="Open a program" class="large" onClose={onClose}>
      <div class="row">
        <label class="button primary">
          Choose a file
          <input
            class="unseen"
            type="file"
            accept=".cep,text/plain"
            onChange={({ currentTarget }) => {
              const file = currentTarget.files?.[0];
              if (file) run(async () => open(await readFile(file)));
              currentTarget.value = "";
            }}
          />
        </label>
        <button type="button" onClick={() => open(draftOf("untitled", STARTER))}>
          <Icon name="plus" />
          New program
        </button>
      </div>
      <Trouble error={error} />
      <div class="columns">
        <section class="stack">
          <h3>Drafts in this browser</h3>
          <ul class="choices">
            {drafts.map((each) => (
              <li key={each.id}>
                <button type="button" class="bare" onClick={() => open(each)}>
                  <b>{nameOf(each)}</b>
                  <span class="muted">
                    {each.id === draft.id ? "Open now" : when(each.changed / 1000)}
                  </span>
                </button>
                {each.id !== draft.id && (
                  <button
                    type="button"
                    class="quiet"
                    aria-label={`Delete ${nameOf(each)}`}
                    onClick={() => remove(each)}
                  >
                    <Icon name="close" />
                  </button>
                )}
              </li>
            ))}
          </ul>
        </section>
        <section class="stack">
          <h3>Examples</h3>
          <ul class="choices">
            {examples.map(({ name, about, source }) => (
              <li key={name}>
                <button type="button" class="bare" onClick={() => open(draftOf(name, source))}>
                  <b>{name}</b>
                  <span class="muted">{about}</span>
                </button>
              </li>
            ))}
          </ul>
        </section>
      </div>
    </Dialog>
  );
}
